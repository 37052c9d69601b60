export { hostAndPort, isMulticast } from "./addresses.ts";
export type * from "./engine.ts";
export * from "./events.ts";
export { reconnects } from "./kinds/edits.ts";
export { sharingObstacle } from "./kinds/srt/sharing.ts";
export { listenerPicker } from "./kinds/srt/stream-ids.ts";
export type * from "./snapshot.ts";
export * from "./spec.ts";
export { describeRefusal, describeSwitchReason } from "./wording.ts";
