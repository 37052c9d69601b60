import { createRequire } from "node:module";
import type * as Luxon from "luxon";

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

/**
 * The instants at which a zone's clocks show `2030-03-01 18:00`, in order: two in the hour that comes twice.
 * A time that the clocks skip is moved on by as much as they skip, as calendars do.
 */
export function instantsOf(text: string, zone: string): number[] {
  const time = calendar().DateTime.fromISO(text.replace(" ", "T"), { zone });
  const readings = /[+-]\d\d:\d\d$/.test(text) ? [time] : time.getPossibleOffsets();
  return readings.map((one) => one.toMillis()).sort((a, b) => a - b);
}

/** Seconds are shown only where there are some. */
export const timeOfDay = (time: Luxon.DateTime): string => time.toFormat(time.second ? "HH:mm:ss" : "HH:mm");
