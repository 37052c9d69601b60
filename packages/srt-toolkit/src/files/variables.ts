import { FileError, type Problem } from "./file-error.ts";
import { readText } from "./file-text.ts";

export type Variables = Record<string, string | undefined>;

const ASSIGNMENT = /^(?:export\s+)?([A-Za-z_]\w*)\s*=\s*(.*)$/s;
const QUOTED = /^(["'])(.*?)\1(?:\s+#.*)?$/s;

/**
 * Reads lines of NAME=value, and takes each value as it is written. Node's own parser ends a value at "#", which
 * begins most stream ids.
 */
export async function readVariables(file: string): Promise<Variables> {
  const variables = new Map<string, string>();
  const problems: Problem[] = [];
  for (const [index, text] of (await readText(file)).split("\n").entries()) {
    if (/^\s*(#|$)/.test(text)) continue;
    const refuse = (message: string) => problems.push({ line: index + 1, message });
    const [, name, value = ""] = ASSIGNMENT.exec(text.trim()) ?? [];
    const quoted = QUOTED.exec(value)?.[2];
    if (!name) refuse("This is not NAME=value.");
    else if (variables.has(name)) refuse(`${name} is given twice.`);
    else if (quoted === undefined && /^["'“‘]|\s#/.test(value))
      refuse(`It is not clear where ${name} ends. Put all of its value in straight quotes.`);
    else variables.set(name, quoted ?? value);
  }
  if (problems.length > 0) throw new FileError(file, problems);
  return Object.fromEntries(variables);
}
