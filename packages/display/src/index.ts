export type { DisplayBlock } from "./blocks.ts";
export { type McpContent, renderBlock, renderDisplay } from "./render.ts";
