import { isDeepStrictEqual } from "node:util";
import { hasPassed, readSchedule, type Schedule } from "@patchbay/srt-control";
import { type Static, Type } from "@sinclair/typebox";
import { Label, nullable, record } from "../define/fields.ts";
import { type RawRecord, tidy, tidyEach } from "../define/raw-input.ts";

const Text = nullable(Label);

export const ScheduleField = record({
  time_zone: Text,
  windows: nullable(Type.Array(record({ start: Text, stop: Text, days: Text, from: Text, until: Text }))),
});

export const SCHEDULE_HELP =
  'Starts and stops it. time_zone: IANA name; never guess. Once: {start:"2030-03-01 18:00",stop:"22:00"}. Repeating: {start:"22:00",stop:"02:00",days:"mon-fri"}, between the dates from and until if given.';

type FlatSchedule = Static<typeof ScheduleField>;

export const flatSchedule = ({ timeZone, windows }: Schedule): FlatSchedule => ({
  time_zone: timeZone,
  windows,
});

export const scheduleOf = ({ time_zone: timeZone, windows }: FlatSchedule, stored?: Schedule): Schedule =>
  readSchedule({ timeZone, windows }, stored);

/** A schedule that was kept, as in a file, outlives its windows. So one that has passed is told, and not refused. */
export function keptScheduleOf({ time_zone: timeZone, windows }: FlatSchedule, stored?: Schedule) {
  const schedule = readSchedule({ timeZone, windows, mayHavePassed: true }, stored);
  const notes = schedule.windows
    .filter((window) => !stored?.windows.some((old) => isDeepStrictEqual(old, window)))
    .filter((window) => hasPassed(window, schedule.timeZone))
    .map(
      ({ start, stop, until }) =>
        `Its window from ${start} to ${stop}${until ? ` until ${until}` : ""} has passed, and will start nothing.`,
    );
  return { schedule, notes };
}

const SYNONYMS = new Map(
  Object.entries({ timezone: "time_zone", timeZone: "time_zone", tz: "time_zone", end: "stop" }),
);

const isEmpty = (value: unknown): boolean =>
  typeof value === "object" ? Object.values(value ?? {}).every(isEmpty) : String(value ?? "").trim() === "";

/** Without its empty fields, and with the usual name for each that is given by only one. */
function filled(given: RawRecord): RawRecord {
  const fields = Object.entries(given).filter(([, value]) => !isEmpty(value));
  const usual = (name: string, synonym = SYNONYMS.get(name)) =>
    synonym && isEmpty(given[synonym]) ? synonym : name;
  return Object.fromEntries(fields.map(([name, value]) => [usual(name), value]));
}

function tidyWindow(window: RawRecord): RawRecord {
  const asText = (value: unknown) =>
    Array.isArray(value) || typeof value === "number" ? String(value) : value;
  return Object.fromEntries(Object.entries(filled(window)).map(([name, value]) => [name, asText(value)]));
}

/** A schedule with nothing in it is a client's filling, and means "leave it". */
export function tidySchedule(value: unknown): unknown {
  if (isEmpty(value)) return null;
  return tidy(value, (given) => ({
    ...filled(given),
    // An empty list beside a zone is kept, to be refused: whoever sent it may think the schedule gone.
    ...(given.windows ? { windows: tidyEach(given.windows, tidyWindow) } : {}),
  }));
}
