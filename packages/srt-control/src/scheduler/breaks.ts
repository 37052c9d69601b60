import type { Kysely } from "kysely";
import type { Schedule } from "../model/schedule.ts";
import type { Period } from "../schedule/occurrences.ts";
import { periods } from "../schedule/periods.ts";
import { loadScheduleVersions } from "../store/schedule-versions.ts";
import { controlTables } from "../store/tables.ts";

/** What follows the last window is no break: the route is then like any other. */
function breaksOf(schedule: Schedule, range: Period): Period[] {
  const breaks: Period[] = [];
  let from = range.from;
  for (const period of from < range.to ? periods(schedule, from, range.to) : []) {
    if (from < period.from) breaks.push({ from, to: Math.min(period.from, range.to) });
    from = period.to;
    if (from >= range.to) break;
  }
  return breaks;
}

/** By route, the times within a range at which it waited for a window of the schedule that it had then. */
export async function loadBreaks<Schema>(db: Kysely<Schema>, range: Period, onlyRouteId: string | null) {
  const versions = await loadScheduleVersions(controlTables(db), onlyRouteId);
  const byRoute = new Map<string, Period[]>();
  for (const [index, { routeId, since, schedule }] of versions.entries()) {
    const later = versions[index + 1];
    const to = Math.min(range.to, later?.routeId === routeId ? later.since : range.to);
    const breaks = schedule ? breaksOf(schedule, { from: Math.max(range.from, since), to }) : [];
    if (breaks.length > 0) byRoute.set(routeId, [...(byRoute.get(routeId) ?? []), ...breaks]);
  }
  return byRoute;
}
