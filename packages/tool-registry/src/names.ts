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
