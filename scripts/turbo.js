import { turbo } from "./setup/workspace.js";

process.exitCode = turbo(process.argv.slice(2)) ? 0 : 1;
