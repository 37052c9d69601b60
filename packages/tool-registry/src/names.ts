import type { Tool } from "./tool.ts";

// What Anthropic, OpenAI and Gemini all take as the name of a function.
const USABLE_NAME = /^[A-Za-z_][\w-]{0,63}$/;

/** The name under which models see the tool. */
export function advertisedName(tool: Tool): string {
  return tool.hints?.mcp?.mcpName ?? tool.name;
}

export function assertUsableName(tool: Tool): void {
  const name = advertisedName(tool);
  if (typeof name === "string" && USABLE_NAME.test(name)) return;
  throw new Error(
    `Clients refuse the tool name ${JSON.stringify(name)}. Use up to 64 letters, digits, "_" and "-", ` +
      "starting with a letter, in name or in hints.mcp.mcpName.",
  );
}

/** Makes a usable name of any text. One that is too long is cut, and ends in a hash that keeps it distinct. */
export function toToolName(text: string): string {
  const words = text.normalize("NFKD").replace(/\p{M}/gu, "");
  const name = words.replace(/[^\w-]+/g, "_").replace(/^(?![A-Za-z_])/, "_");
  if (USABLE_NAME.test(name)) return name;
  // An import would slow the start of every server.
  const digest = process.getBuiltinModule("node:crypto").hash("sha256", text);
  return `${name.slice(0, 55)}_${digest.slice(0, 8)}`;
}
