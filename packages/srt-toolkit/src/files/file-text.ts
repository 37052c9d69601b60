import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { FileError } from "./file-error.ts";

const MAX_MEGABYTES = 8;
export const MAX_BYTES = MAX_MEGABYTES * 2 ** 20;

const UNREADABLE: Record<string, string> = {
  ENOENT: "There is no such file.",
  EISDIR: "This is a folder, not a file.",
  EACCES: "This user may not read it.",
};

/** A file's text, with plain line ends. */
export async function readText(file: string): Promise<string> {
  const refusal = (message: string, line?: number) => new FileError(file, [{ message, line }]);
  const bytes = await buffer(createReadStream(file, { end: MAX_BYTES })).catch(({ code }) => {
    throw refusal(UNREADABLE[code] ?? `It cannot be read (${code}).`);
  });
  if (bytes.length > MAX_BYTES) throw refusal(`It is larger than ${MAX_MEGABYTES} MB. Split it up.`);
  const text = legacyHookDecode(bytes).replace(/\r\n?/g, "\n");
  // A passphrase with a letter lost would be stored, and lock its encoder out.
  const lost = text.search(/[\uFFFD\0]/);
  if (lost < 0) return text;
  throw refusal("This is not UTF-8 text. Save the file as UTF-8.", text.slice(0, lost).split("\n").length);
}
