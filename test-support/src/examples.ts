import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { temporaryFolder } from "./folders.ts";
import { startProgram } from "./programs.ts";

const NODE_MODULES = fileURLToPath(new URL("../../node_modules", import.meta.url));

/** The first code block in a language, in a Markdown file or from one of its headings on. */
export function codeBlock(markdown: URL, language: string, heading?: string): string {
  const lines = readFileSync(markdown, "utf8").split("\n");
  const section = heading ? lines.findIndex((line) => /^#+ /.test(line) && line.endsWith(` ${heading}`)) : 0;
  const start = section < 0 ? -1 : lines.indexOf(`\`\`\`${language}`, section);
  if (start < 0) throw new Error(`${markdown} has no ${language} block under "${heading ?? "its title"}".`);
  return `${lines.slice(start + 1, lines.indexOf("```", start)).join("\n")}\n`;
}

/** Writes a module into a temporary folder from which every workspace can be imported, and returns its path. */
export function moduleFile(code: string): string {
  const folder = temporaryFolder();
  symlinkSync(NODE_MODULES, join(folder, "node_modules"));
  const file = join(folder, "example.mts");
  writeFileSync(file, code);
  return file;
}

/** The `ts` example of a Markdown file, ready to be run with Node. */
export function exampleFile(markdown: URL, heading?: string): string {
  return moduleFile(codeBlock(markdown, "ts", heading));
}

/** Runs a `ts` example to its end, and checks that it prints the `text` block of the same section. */
export async function expectExampleOutput(markdown: URL, heading?: string): Promise<void> {
  const example = startProgram(process.execPath, [exampleFile(markdown, heading)]);
  expect(await example.exited, example.stderr()).toBe(0);
  expect(example.stdout().toString()).toBe(codeBlock(markdown, "text", heading));
}
