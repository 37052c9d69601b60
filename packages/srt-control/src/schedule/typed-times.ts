import { calendar, localTime, plain, timeOfDay } from "./calendar.ts";

/** A time as someone typed it, in the stored form. `offset` is there only where it tells two readings apart. */
export interface TypedTime {
  date?: string;
  time: string;
  offset?: string;
}

const CLOCK = /^(\d{1,2})(?:[:.h]?(\d\d)(?::(\d\d)(?:\.\d+)?)?|h)? ?(?:([ap])\.?m\.?)?$/;
const NAMED_TIMES: Record<string, string> = { noon: "12:00", midday: "12:00", midnight: "00:00" };
const DAYS_AHEAD: Record<string, number> = { today: 0, tonight: 0, tomorrow: 1 };
// 03/04/2030 is not among them: it is March to some, and April to others.
const DATE_FORMATS = ["yyyy-M-d", "yyyy/M/d", "d.M.yyyy"].concat(
  ["d MMM yyyy", "d MMMM yyyy", "MMM d yyyy", "MMMM d yyyy"].flatMap((one) => [
    one,
    `EEE ${one}`,
    `EEEE ${one}`,
  ]),
);
const WITH_OFFSET = /^(.*:\d\d(?:\.\d+)?) ?(z|utc|[+-]\d\d(?::?\d\d)?)$/;

const tidied = (text: string) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/,|\bat\b/g, " ")
    .replace(/(?<=\d)t(?=\d)/, " ")
    .replace(/\s+/g, " ")
    .trim();

function readClock(text: string): string | undefined {
  const [, hours, minutes = "00", seconds = "00", half] = CLOCK.exec(NAMED_TIMES[text] ?? text) ?? [];
  if (!hours || (half && (Number(hours) < 1 || Number(hours) > 12))) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === "p" ? 12 : 0) : Number(hours);
  const time = `${String(hour).padStart(2, "0")}:${minutes}${seconds === "00" ? "" : `:${seconds}`}`;
  return plain(`2000-01-01 ${time}`).isValid ? time : undefined;
}

/** As `2030-03-01`. Undefined for what is no date. */
export function readDate(typed: string, zone: string, now: number): string | undefined {
  const text = tidied(typed).replace(/(?<=\d)(st|nd|rd|th)\b/, "");
  if (Object.hasOwn(DAYS_AHEAD, text))
    return localTime(now, zone).plus({ days: DAYS_AHEAD[text] }).toISODate() ?? undefined;
  for (const format of DATE_FORMATS) {
    const date = calendar().DateTime.fromFormat(text, format, { zone: "utc", locale: "en-US" });
    if (date.isValid) return date.toISODate();
  }
  return undefined;
}

function shownAt(at: number, zone: string): TypedTime {
  const local = localTime(at, zone);
  const isTwice = local.getPossibleOffsets().length > 1;
  return {
    date: String(local.toISODate()),
    time: timeOfDay(local),
    ...(isTwice && { offset: local.toFormat("ZZ") }),
  };
}

/** Reads a time of day, with or without a date. One with an offset is an instant, and is put in the zone's terms. */
export function readTime(typed: string, zone: string, now: number): TypedTime | undefined {
  const text = tidied(typed);
  if (text === "now") return shownAt(now, zone);
  const [, local = text, offset] = WITH_OFFSET.exec(text) ?? [];
  const words = local.replace(/ (?=[ap]\.?m\.?$)/, "").split(" ");
  const last = words.pop() ?? "";
  // As a date's midnight, some mean the one before it and some the one after.
  const time = last === "midnight" && words.length > 0 ? undefined : readClock(last);
  if (!time) return undefined;
  if (words.length === 0) return offset ? undefined : { time };
  const date = readDate(words.join(" "), zone, now);
  if (!date || !offset) return date ? { date, time } : undefined;
  const instant = plain(`${date} ${time}${/\d/.test(offset) ? offset : "Z"}`);
  return instant.isValid ? shownAt(instant.toMillis(), zone) : undefined;
}
