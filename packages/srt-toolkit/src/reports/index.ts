export { reportTools } from "./report-tools.ts";
