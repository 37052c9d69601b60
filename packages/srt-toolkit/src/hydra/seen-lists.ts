import { isDeepStrictEqual } from "node:util";
import { InvalidError } from "@patchbay/srt-control";
import { Type } from "@sinclair/typebox";
import { optional } from "../define/fields.ts";
import type { RawRecord } from "../define/raw-input.ts";

export const SEEN = {
  seen: optional(
    Type.Unsafe<RawRecord>(Type.Object({})),
    "Lists as you read them, by field: only your changes to them apply.",
  ),
};

const entriesOf = (list: unknown[]) => list.map((entry) => String(entry).trim().normalize());

/** What one caller added to a list and took from it, done to the list as it is now. */
function merged(seen: string[], given: string[], now: string[]): string[] {
  if (isDeepStrictEqual(seen, now)) return given;
  const isStillWanted = (entry: string) => now.includes(entry) || !seen.includes(entry);
  const addedByOthers = now.filter((entry) => !seen.includes(entry) && !given.includes(entry));
  return [...given.filter(isStillWanted), ...addedByOthers];
}

/** A patch whose lists keep what others have added or removed since its caller read them. */
export function onCurrentLists<Patch extends RawRecord>(
  patch: Patch,
  seen: RawRecord | undefined,
  stored: RawRecord,
): Patch {
  const lists = Object.entries(seen ?? {}).flatMap(([field, read]) => {
    const [given, now = []] = [patch[field], Object.hasOwn(stored, field) ? stored[field] : undefined];
    if (read === null || read === "") return [];
    if (!Array.isArray(read) || !Array.isArray(now) || (given && !Array.isArray(given)))
      throw new InvalidError({ field: "seen", message: 'must hold only lists, as in {"tags":["news"]}' });
    return Array.isArray(given) ? [[field, merged(entriesOf(read), entriesOf(given), entriesOf(now))]] : [];
  });
  return { ...patch, ...Object.fromEntries(lists) };
}
