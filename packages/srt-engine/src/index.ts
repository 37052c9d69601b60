export type { Engine } from "./engine.ts";
export type * from "./events.ts";
export type * from "./snapshot.ts";
export type * from "./spec.ts";
