export { type Cluster, type ClusterOptions, joinCluster } from "./cluster.ts";
export { invokeOnANode } from "./outside.ts";
export type { NodeNews } from "./watch/news.ts";
