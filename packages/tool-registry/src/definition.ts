import { assertUsableName } from "./names.ts";
import type { Tool } from "./tool.ts";

// Node fires a timer at once when it is set for longer than this.
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

const FIELDS: Record<keyof Tool, true> = {
  name: true,
  description: true,
  inputJsonSchema: true,
  outputJsonSchema: true,
  capabilities: true,
  visibility: true,
  hints: true,
  scopes: true,
  toolset: true,
  timeoutMs: true,
  prepare: true,
  handler: true,
};

/** Throws for what the type checker would catch, since plain JavaScript has none. */
export function assertUsableDefinition(tool: Tool): void {
  assertUsableName(tool);
  const subject = `Tool "${tool.name}"`;
  // A misspelt `scopes` or `inputJsonSchema` would leave the tool open or unchecked.
  const unknown = Object.keys(tool).find((field) => !Object.hasOwn(FIELDS, field));
  if (unknown)
    throw new Error(`${subject} has no field "${unknown}" (known: ${Object.keys(FIELDS).join(", ")}).`);
  if (typeof tool.handler !== "function") throw new Error(`${subject} needs a handler.`);
  if (tool.scopes !== undefined && !Array.isArray(tool.scopes))
    throw new Error(`${subject}: scopes must be an array.`);
  assertUsableTimeout(subject, tool.timeoutMs);
}

export function assertUsableTimeout(subject: string, timeoutMs: number | undefined): void {
  if (timeoutMs === undefined || (timeoutMs >= 1 && timeoutMs <= LONGEST_TIMEOUT_MS)) return;
  throw new Error(`${subject}: timeoutMs must be from 1 to ${LONGEST_TIMEOUT_MS}.`);
}
