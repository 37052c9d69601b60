import { isoSeconds, SECOND } from "@patchbay/wording";
import type { Finding } from "../model/finding.ts";
import type { Route } from "../model/route.ts";
import type { RouteView } from "../model/view.ts";
import { localTime, timeOfDay } from "./calendar.ts";
import { type Position, positionOf } from "./due.ts";
import { HORIZON_DAYS } from "./periods.ts";

const OVERDUE_MS = 5 * SECOND;

/** Such as `Fri 1 Mar 2030 18:00 (UTC+1)`. The weekday shows a wrong date, and the offset a wrong zone. */
export function inWords(at: number, zone: string): string {
  const time = localTime(at, zone);
  return `${time.toFormat("EEE d MMM yyyy")} ${timeOfDay(time)} (UTC${time.offset ? time.toFormat("Z") : ""})`;
}

function presentOf({ wanted }: Route, { open, next, due }: Position): string | false {
  if (open && wanted.running) return "Its window is open.";
  if (open)
    return due
      ? "Its window is open, so it is due to start now."
      : "Its window is open, but someone has stopped it.";
  if (!wanted.running) return !next && "No window is to come.";
  if (due?.act === "stop") return "Its window has closed.";
  return next
    ? "It runs outside its windows, and is left running."
    : "No window is to come, so it runs until someone stops it.";
}

/** What a route's schedule will do next, in words and as instants. Undefined for a route with none. */
export function scheduleStatus({ route, now = Date.now() }: Pick<RouteView, "route" | "now">) {
  const position = positionOf(route, now);
  if (!position || !route.schedule) return undefined;
  const { open, next, expectedSince } = position;
  const { timeZone } = route.schedule;
  const end = (expectedSince === undefined ? next : open)?.to;
  const [start, stop] = [next?.from, Number.isFinite(end) ? end : undefined];
  const steps = [
    start !== undefined && `Next start: ${inWords(start, timeZone)}.`,
    stop !== undefined && `Next stop: ${inWords(stop, timeZone)}.`,
  ];
  const sentences = [
    presentOf(route, position),
    ...(expectedSince === undefined ? steps : steps.reverse()),
    end !== stop && `Its windows leave no break for ${HORIZON_DAYS} days or more.`,
    steps.some(Boolean) && `Times are in ${timeZone}.`,
    stop !== undefined && route.protected && "It is protected, so its stop will only be an alert.",
  ];
  return {
    text: sentences.filter(Boolean).join(" "),
    in_window: open !== undefined,
    next_start: start === undefined ? null : isoSeconds(start),
    next_stop: stop === undefined ? null : isoSeconds(stop),
  };
}

export function scheduleFindings({ route, now = Date.now() }: Pick<RouteView, "route" | "now">): Finding[] {
  const due = route.wanted.running ? undefined : positionOf(route, now)?.due;
  if (!route.schedule || due?.act !== "start" || now - due.at < OVERDUE_MS) return [];
  return [
    {
      code: "start_overdue",
      severity: "error",
      summary: "Its window is open, and the schedule has not been able to start it.",
      evidence: `It was due at ${inWords(due.at, route.schedule.timeZone)}, and is tried again while the window lasts.`,
      fix: "Start it (start_route), which says what is in the way.",
    },
  ];
}
