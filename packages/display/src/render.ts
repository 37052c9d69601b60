import { assertBlock } from "./assert-block.ts";
import type { DisplayBlock } from "./blocks.ts";

/** The kinds of MCP content that display blocks become. */
export type McpContent =
  | { type: "text"; text: string }
  | { type: "image"; mimeType: string; data: string }
  | { type: "audio"; mimeType: string; data: string }
  | { type: "resource"; resource: { uri: string; mimeType?: string; text: string } };

/** Renders each block as one item of MCP content. */
export function renderDisplay(blocks: readonly DisplayBlock[]): McpContent[] {
  if (!Array.isArray(blocks)) throw new TypeError("display must be an array of blocks.");
  return blocks.map(renderBlock);
}

/** Renders one block as MCP content. Throws for one that clients would refuse. */
export function renderBlock(block: DisplayBlock): McpContent {
  assertBlock(block);
  switch (block.type) {
    case "text":
      return text(block.text);
    case "markdown":
      return text(block.markdown);
    case "code":
      return text(fenced(block.code, block.language));
    case "json":
      return text(JSON.stringify(block.value ?? null, null, 2));
    case "image":
    case "audio":
      return { type: block.type, mimeType: block.mimeType, data: block.data };
    case "link":
      return text(block.title ? `${block.title}: ${block.url}` : block.url);
    case "resource":
      return { type: "resource", resource: { uri: block.uri, mimeType: block.mimeType, text: block.text } };
    default:
      throw new TypeError(`Unknown display block type "${(block as DisplayBlock).type}".`);
  }
}

function text(value: string): McpContent {
  return { type: "text", text: value };
}

function fenced(code: string, language = ""): string {
  // Only a run of backticks as long as the opening one closes a fence.
  const runs: string[] = code.match(/`+/g) ?? [];
  const longestRun = runs.reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${language.replace(/[\s`]/g, "")}\n${code}\n${fence}`;
}
