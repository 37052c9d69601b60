import { DAY } from "@patchbay/wording";
import type { Schedule } from "../model/schedule.ts";
import { keep } from "./memo.ts";
import { occurrences, type Period } from "./occurrences.ts";

/** Windows that follow each other without a break for this long are taken to have no end. */
export const HORIZON_DAYS = 21;

/** The times for which a schedule is open, from the first that ends after `since`. Windows that touch are one. */
export function* periods(
  { windows, timeZone }: Schedule,
  since: number,
  now: number,
): Generator<Period, void> {
  const queues = windows.map((window) => {
    const rest = occurrences(window, timeZone, since);
    return { rest, head: rest.next().value, repeats: window.days !== undefined };
  });
  let open: Period | undefined;
  for (;;) {
    const startOf = ({ head }: (typeof queues)[number]) => head?.from ?? Number.POSITIVE_INFINITY;
    const first = queues.reduce((a, b) => (startOf(b) < startOf(a) ? b : a));
    const { head } = first;
    if (open && (!head || head.from > open.to)) {
      yield open;
      open = undefined;
    }
    if (!head) return;
    const { from, to } = open ?? head;
    if (head.to > to && first.repeats && head.from > Math.max(now, from) + HORIZON_DAYS * DAY)
      return yield { from, to: Number.POSITIVE_INFINITY };
    open = { from, to: Math.max(to, head.to) };
    first.head = first.rest.next().value;
  }
}

export interface Standing {
  /** The periods that have ended since the given time. */
  passed: Period[];
  /** If it began before the given time, `from` may be later than it truly was. */
  open: Period | undefined;
  next: Period | undefined;
}

const known = new Map<string, Standing & { at: number; until: number }>();

/** Where a schedule stands now. It is worked out once for each boundary, so it may be asked every second. */
export function standingOf(schedule: Schedule, since: number, now: number): Standing {
  const key = JSON.stringify([schedule, since]);
  const last = known.get(key);
  if (last && last.at <= now && now < last.until) return last;
  const standing: Standing = { passed: [], open: undefined, next: undefined };
  for (const period of periods(schedule, Math.min(since, now), now)) {
    if (period.to <= now) standing.passed.push(period);
    else if (period.from <= now) standing.open = period;
    else standing.next = period;
    if (standing.next) break;
  }
  const until = Math.min(now + DAY, standing.open?.to ?? standing.next?.from ?? now + DAY);
  return keep(known, key, { ...standing, at: now, until });
}
