export { Packager, type PackagerOptions } from "./packager.ts";
export type { Resource } from "./segment-window.ts";
export * from "./status.ts";
