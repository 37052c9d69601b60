import { MINUTE } from "@patchbay/wording";
import type { Route } from "../model/route.ts";
import type { Period } from "./occurrences.ts";
import { type Standing, standingOf } from "./periods.ts";

/** A mark that is further ahead was made by a wrong clock, and must not put the schedule to sleep until then. */
const MOST_AHEAD_MS = 5 * MINUTE;

/** What a schedule has yet to do. Of all the boundaries since its mark, only the last counts. */
export interface Due {
  /** `mark` only corrects the mark. */
  act: "start" | "stop" | "mark";
  /** When it fell due. */
  at: number;
  /** The windows that opened and closed meanwhile. */
  skipped: Period[];
}

export interface Position extends Standing {
  due: Due | undefined;
  /** In a window that nobody has stopped it for: since when it should be on air. */
  expectedSince: number | undefined;
}

/** Undefined for a route with no schedule. */
export function positionOf({ schedule, scheduleMark, wanted }: Route, now: number): Position | undefined {
  if (!schedule || !scheduleMark) return undefined;
  const isWrong = scheduleMark.at > now + MOST_AHEAD_MS;
  const mark = isWrong ? { at: now, isOwed: true } : scheduleMark;
  const { passed, open, next } = standingOf(schedule, mark.at, now);
  const skipped = passed.flatMap(({ from, to }) =>
    from > mark.at || mark.isOwed ? { from: Math.max(from, mark.at), to } : [],
  );
  const [opensAt, closedAt] = [open && Math.max(open.from, mark.at), passed.at(-1)?.to];
  let due: Due | undefined;
  if (opensAt !== undefined)
    due = opensAt > mark.at || mark.isOwed ? { act: "start", at: opensAt, skipped } : undefined;
  else if (closedAt !== undefined) due = { act: "stop", at: closedAt, skipped };
  else if (isWrong) due = { act: "mark", at: now, skipped };
  return { passed, open, next, due, expectedSince: wanted.running || due ? opensAt : undefined };
}

/** Whether a boot must leave a route off air, since its window closed while the gateway was down. */
export const isOverdueToStop = (route: Route, now: number): boolean =>
  route.wanted.running && !route.protected && positionOf(route, now)?.due?.act === "stop";
