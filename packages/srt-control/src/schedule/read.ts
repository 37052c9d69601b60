import { isDeepStrictEqual } from "node:util";
import { brief } from "@patchbay/wording";
import { assertNone, attempt, BLANK, InvalidError } from "../model/control-error.ts";
import { MAX_WINDOWS, type Schedule, type ScheduleWindow } from "../model/schedule.ts";
import { instantsOf, plain } from "./calendar.ts";
import { daysText, readDays } from "./days.ts";
import { occurrences } from "./occurrences.ts";
import { readDate, readTime, type TypedTime } from "./typed-times.ts";
import { readZone } from "./zones.ts";

type TypedWindow = { [Field in keyof ScheduleWindow]?: string | null | undefined };

export interface TypedSchedule {
  timeZone?: string | null | undefined;
  windows?: TypedWindow[] | null | undefined;
  /** For one that may have been written long ago, as in a file. */
  mayHavePassed?: boolean | undefined;
}

const HINTS = {
  start: "Give a time such as 18:00 or 6:30 pm, or a date and time such as 2030-03-01 18:00.",
  stop: "Give a time such as 22:00 or 10:30 pm, or a date and time such as 2030-03-01 22:00.",
  days: "Give days such as daily, mon-fri or sat,sun.",
  from: "Give a date such as 2030-03-01.",
  until: "Give a date such as 2030-03-31.",
};

function refuse(field: keyof ScheduleWindow, message: string, hint?: string): never {
  throw new InvalidError({ field, message, ...(hint && { hint }) });
}

const textOf = ({ date, time, offset = "" }: TypedTime) => `${date} ${time}${offset}`;

function once(start: TypedTime & { date: string }, stop: TypedTime, zone: string): ScheduleWindow {
  const nextDay = String(plain(start.date).plus({ days: 1 }).toISODate());
  const date = stop.date ?? (stop.time < start.time ? nextDay : start.date);
  const window = { start: textOf(start), stop: textOf({ ...stop, date }) };
  const isInOrder =
    start.offset || stop.offset
      ? Math.min(...instantsOf(window.start, zone)) < Math.max(...instantsOf(window.stop, zone))
      : plain(window.start) < plain(window.stop);
  return isInOrder ? window : refuse("stop", `must be after the start, ${window.start}`);
}

function readWindow(typed: TypedWindow, zone: string, now: number): ScheduleWindow {
  function read<Value>(
    field: keyof ScheduleWindow,
    reader: (text: string, zone: string, now: number) => Value,
  ) {
    const text = typed[field]?.trim();
    if (!text) return undefined;
    return (
      reader(text, zone, now) ??
      refuse(field, `${JSON.stringify(brief(text))} is not understood`, HINTS[field])
    );
  }
  const start = read("start", readTime) ?? refuse("start", BLANK, `${HINTS.start} It may be "now".`);
  const stop = read("stop", readTime) ?? refuse("stop", BLANK, HINTS.stop);
  const isOnce = /^\s*once\s*$/i.test(typed.days ?? "");
  if (isOnce && !start.date)
    refuse("start", "needs a date", "Give it as 2030-03-01 18:00, or as today 18:00.");
  const days = isOnce ? undefined : read("days", readDays);
  const [from, until] = [read("from", readDate), read("until", readDate)];
  const toRepeat = "To repeat, give start and stop as times of day, and any dates as from and until.";
  if (start.date && (days || from || until)) refuse("start", "has a date, so it cannot repeat", toRepeat);
  if (start.date) return once({ ...start, date: start.date }, stop, zone);
  if (stop.date)
    refuse("stop", "has a date, and the start has none", `For one time, give the start a date. ${toRepeat}`);
  if (start.time === "24:00") refuse("start", "cannot be 24:00", "Give 00:00, and the next day.");
  if (start.time === stop.time) refuse("stop", "is the same as the start", "A whole day is 00:00 to 24:00.");
  if (from && until && until < from) refuse("until", `must not be before from, ${from}`);
  const repeats = { days: days ? daysText(days) : "daily", ...(from && { from }), ...(until && { until }) };
  return { start: start.time, stop: stop.time, ...repeats };
}

export const hasPassed = (window: ScheduleWindow, zone: string, now = Date.now()): boolean =>
  Boolean(occurrences(window, zone, now).next().done);

function assertToCome(window: ScheduleWindow, zone: string, now: number): void {
  if (!hasPassed(window, zone, now)) return;
  if (!window.days)
    refuse("stop", `is in the past: ${window.stop} in ${zone}`, "Correct the date, or remove the window.");
  refuse(
    "until",
    `leaves no day to come for ${window.days} at ${window.start}`,
    "Correct it, or remove the window.",
  );
}

/**
 * Checks a schedule as someone typed it, and gives it the one form in which it is stored. A window that has passed
 * is refused unless it is `stored` already, so that a route which was read can be written back.
 */
export function readSchedule(typed: TypedSchedule, stored?: Schedule, now = Date.now()): Schedule {
  const timeZone = readZone(typed.timeZone?.trim() || stored?.timeZone || "");
  const given = typed.windows ?? stored?.windows ?? [];
  if (given.length === 0 || given.length > MAX_WINDOWS) {
    const hint = 'To remove a schedule, name "schedule" in the argument clear.';
    throw new InvalidError({
      field: "schedule.windows",
      message: `must list 1 to ${MAX_WINDOWS} windows`,
      hint,
    });
  }
  const results = given.map((one) =>
    attempt(() => {
      const window = readWindow(one, timeZone, now);
      const isStored = stored?.windows.some((old) => isDeepStrictEqual(old, window));
      if (!isStored && !typed.mayHavePassed) assertToCome(window, timeZone, now);
      return window;
    }),
  );
  assertNone(
    results.flatMap((result, index) =>
      result instanceof InvalidError
        ? result.mistakes.map((one) => ({ ...one, field: `schedule.windows.${index}.${one.field}` }))
        : [],
    ),
  );
  return { timeZone, windows: results as ScheduleWindow[] };
}
