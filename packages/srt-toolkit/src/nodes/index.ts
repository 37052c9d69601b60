export { type NodeMonitor, startNodeMonitor } from "./node-monitor.ts";
