export { reconnects } from "./edits.ts";
export type { Engine, EngineLogger, EngineOptions } from "./engine.ts";
export type * from "./events.ts";
export { checkLibsrt, type LibsrtCheck } from "./native/load-libsrt.ts";
export type * from "./snapshot.ts";
export type * from "./spec.ts";
export { DEFAULT_LATENCY_MS, MAX_RECEIVERS, UDP_BUFFER_BYTES } from "./spec.ts";
export { startEngine } from "./supervisor/supervisor.ts";
