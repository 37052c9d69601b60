/** The toolsets that hold HydraSRT's 43 tools. */
export const DEFAULT_TOOLSETS = [
  "routes",
  "sources",
  "destinations",
  "tags",
  "interfaces",
  "nodes",
  "observability",
] as const;

export type Toolset = (typeof DEFAULT_TOOLSETS)[number] | "operations" | "bulk" | "recordings" | "cluster";
