// What it takes to write more tools in the toolkit's manner.
export { ASKS, agreeingTo } from "./define/agreed.ts";
export { defineSrtTool, requestOf } from "./define/define-srt-tool.ts";
export { fencedTools } from "./define/fence.ts";
export { Id, Label, oneOf, optional } from "./define/fields.ts";
export { pendingNotes } from "./define/pending.ts";
export { connected } from "./tools/tools.ts";
