import { DatabaseError } from "@patchbay/database";
import { ControlError } from "../model/control-error.ts";
import type { Route } from "../model/route.ts";
import { positionOf } from "../schedule/due.ts";
import type { Period } from "../schedule/occurrences.ts";
import { inWords } from "../schedule/status.ts";

/** A route that its schedule has on air now. */
export interface Duty {
  routeId: string;
  since: number;
  isStarted: boolean;
  /** Why it could not be started, if that has been tried. */
  problem?: string | undefined;
}

export type ScheduleNews = { routeId: string } & (
  | { /** A protected route has been left running past its stop. */ type: "spared"; at: number; text: string }
  | { /** A window came and went with no start. */ type: "missed"; window: Period; text: string }
  | { /** The route is not running, and has not had to since then. */ type: "closed"; at: number }
);

/** Whoever keeps the history and sends the alerts. Neither call may wait. */
export interface ScheduleWatcher {
  /** Called every second with all of them, whether or not the database answers. */
  expect(duties: Duty[]): void;
  hear(news: ScheduleNews): void;
}

/** Other refusals may name another route, which not everyone who reads this one's history may know of. */
export function problemOf(error: unknown): string {
  const isOwn = error instanceof ControlError && ["no_source", "no_node"].includes(error.code);
  if (isOwn || error instanceof DatabaseError) return error.message;
  return "Something is in its way, such as a running route with the same output. Start it by hand (start_route) to see what.";
}

/** What there is to tell once a route, given as it was before, has followed its schedule. */
export function newsOf(route: Route, now: number): ScheduleNews[] {
  const { id: routeId, schedule, wanted } = route;
  const due = positionOf(route, now)?.due;
  if (!due || !schedule) return [];
  const when = (at: number) => inWords(at, schedule.timeZone);
  if (wanted.running) {
    const text = `Its window closed at ${when(due.at)}, but it is protected, so the schedule has left it running.`;
    return due.act === "stop" && route.protected ? [{ type: "spared", routeId, at: due.at, text }] : [];
  }
  return due.skipped.map((window) => {
    const text = `It missed its window from ${when(window.from)} to ${when(window.to)}, in which the gateway could not start it.`;
    return { type: "missed", routeId, window, text };
  });
}
