import { createRequire } from "node:module";
import { DAY, MINUTE } from "@patchbay/wording";
import type * as Luxon from "luxon";
import { keep } from "./memo.ts";

let luxon: typeof Luxon | undefined;

/** Loaded at the first schedule. It is required rather than imported, since a command cannot wait. */
export function calendar(): typeof Luxon {
  luxon ??= createRequire(import.meta.url)("luxon") as typeof Luxon;
  return luxon;
}

/** What a zone's clocks show at an instant, whatever the machine's own zone and language. */
export const localTime = (at: number, zone: string): Luxon.DateTime =>
  calendar().DateTime.fromMillis(at, { zone, locale: "en-US" });

/** A date, or a date and time, in no zone: every day has 24 hours. */
export const plain = (text: string): Luxon.DateTime =>
  calendar().DateTime.fromISO(text.replace(" ", "T"), { zone: "utc", locale: "en-US", setZone: true });

const steadyOffsets = new Map<string, number | null>();

/** A zone's offset in minutes, or null if its clocks change on or beside that date. Asking a zone is slow. */
function steadyOffset(date: string, zone: string): number | null {
  const key = `${date} ${zone}`;
  const known = steadyOffsets.get(key);
  if (known !== undefined) return known;
  const midnight = plain(date).toMillis();
  const [before, after] = [
    localTime(midnight - DAY, zone).offset,
    localTime(midnight + 2 * DAY, zone).offset,
  ];
  return keep(steadyOffsets, key, before === after ? before : null);
}

/**
 * The instants at which a zone's clocks show `2030-03-01 18:00`, in order: two in the hour that comes twice.
 * A time that the clocks skip is moved on by as much as they skip, as calendars do.
 */
export function instantsOf(text: string, zone: string): number[] {
  const offset = /[+-]\d\d:\d\d$/.test(text) ? 0 : steadyOffset(text.slice(0, 10), zone);
  if (offset !== null) return [plain(text).toMillis() - offset * MINUTE];
  const readings = calendar().DateTime.fromISO(text.replace(" ", "T"), { zone }).getPossibleOffsets();
  return readings.map((one) => one.toMillis()).sort((a, b) => a - b);
}

/** Seconds are shown only where there are some. */
export const timeOfDay = (time: Luxon.DateTime): string => time.toFormat(time.second ? "HH:mm:ss" : "HH:mm");
