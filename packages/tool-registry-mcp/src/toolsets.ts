import type { Tool, ToolSource } from "@patchbay/tool-registry";

/** Names of toolsets. Undefined stands for all of them. */
export type Toolsets = readonly string[] | undefined;

export type ToolsetChoice = { ok: true; toolsets: Toolsets } | { ok: false; message: string };

/** A tool that belongs to no toolset is part of every choice. */
export function isSelected(tool: Tool, toolsets: Toolsets): boolean {
  return tool.toolset === undefined || (toolsets?.includes(tool.toolset) ?? true);
}

/** Reads a choice such as `routes, Sources` or `all`. */
export function chooseToolsets(text: string, source: ToolSource, fallback: Toolsets): ToolsetChoice {
  const words = text
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  if (words.length === 0) return { ok: true, toolsets: fallback };
  if (words.includes("all")) return { ok: true, toolsets: undefined };

  const known = toolsetsOf(source);
  const unknown = words.find((word) => !known.some((name) => name.toLowerCase() === word));
  if (unknown) return { ok: false, message: unknownToolset(unknown, ["all", ...known]) };
  return { ok: true, toolsets: known.filter((name) => words.includes(name.toLowerCase())) };
}

export function assertToolsets(toolsets: Toolsets, source: ToolSource): void {
  const known = toolsetsOf(source);
  const unknown = toolsets?.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`defaultToolsets: ${unknownToolset(unknown, known)}`);
}

function toolsetsOf(source: ToolSource): string[] {
  return [...new Set(source.registered().flatMap((tool) => tool.toolset ?? []))];
}

function unknownToolset(name: string, known: string[]): string {
  return `Unknown toolset "${name}". Choose from: ${known.join(", ")}.`;
}
