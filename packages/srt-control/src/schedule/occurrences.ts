import { DAY } from "@patchbay/wording";
import type { ScheduleWindow } from "../model/schedule.ts";
import { instantsOf, localTime, plain } from "./calendar.ts";
import { readDays } from "./days.ts";
import { keep } from "./memo.ts";

/** Epoch milliseconds. `from` is in it, and `to` is not. */
export interface Period {
  from: number;
  to: number;
}

const known = new Map<string, Period>();

/** In an hour that comes twice, the start is the first and the stop the second, so that nothing is cut short. */
function periodOf(start: string, stop: string, zone: string): Period {
  const key = `${start} ${stop} ${zone}`;
  const last = known.get(key);
  if (last) return last;
  const [from, to] = [Math.min(...instantsOf(start, zone)), Math.max(...instantsOf(stop, zone))];
  // A start that the clocks skip may be moved past its stop. The window then keeps its length.
  return keep(known, key, {
    from,
    to: to > from ? to : from + plain(stop).toMillis() - plain(start).toMillis(),
  });
}

/** Each time that a window is open, in order, from the first that ends after an instant. It may have no end. */
export function* occurrences(window: ScheduleWindow, zone: string, after: number): Generator<Period, void> {
  const { start, stop, from = "", until = "9999-12-30" } = window;
  const days = window.days && readDays(window.days);
  if (!days) {
    const period = periodOf(start, stop, zone);
    if (period.to > after) yield period;
    return;
  }
  const lately = String(localTime(after - 2 * DAY, zone).toISODate());
  const last = plain(until);
  for (let day = plain(from.localeCompare(lately) > 0 ? from : lately); day <= last; day = day.plus(DAY)) {
    if (!days.has(day.weekday)) continue;
    const stopDay = stop < start ? day.plus(DAY) : day;
    const period = periodOf(`${day.toISODate()} ${start}`, `${stopDay.toISODate()} ${stop}`, zone);
    if (period.to > after) yield period;
  }
}
