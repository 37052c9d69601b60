import type { CallToolResult } from "@modelcontextprotocol/server";
import { type McpContent, renderDisplay } from "@patchbay/display";
import type { ToolFailure, ToolResult } from "@patchbay/tool-registry";

/** `hasOutputSchema` matters because a client then checks any structured content, and insists on some. */
export function successResult({ data, display = [] }: ToolResult, hasOutputSchema: boolean): CallToolResult {
  const content = renderDisplay(display);
  if (data === undefined) return { content };

  const json = JSON.stringify(data);
  // Given structured content, some clients show the model nothing else, and so would drop a picture.
  const isStructured = json.startsWith("{") && (hasOutputSchema || content.every(isText));
  if (content.length === 0 || !isStructured) content.push(text(typeof data === "string" ? data : json));
  return isStructured ? { content, structuredContent: plain(data, json) } : { content };
}

export function failureResult({ message, data }: ToolFailure, hasOutputSchema: boolean): CallToolResult {
  if (data === undefined) return { isError: true, content: [text(message)] };
  const json = JSON.stringify(data);
  const isStructured = json.startsWith("{") && !hasOutputSchema;
  return {
    isError: true,
    content: [text(json)],
    ...(isStructured && { structuredContent: plain(data, json) }),
  };
}

function text(value: string): McpContent {
  return { type: "text", text: value };
}

function isText(item: McpContent): boolean {
  return item.type === "text";
}

/** The SDK refuses an instance of a class. */
function plain(data: unknown, json: string): unknown {
  return Object.getPrototypeOf(data) === Object.prototype ? data : JSON.parse(json);
}
