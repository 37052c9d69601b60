import { isDeepStrictEqual } from "node:util";
import type { Config } from "../model/config.ts";
import type { Route } from "../model/route.ts";
import { positionOf } from "./due.ts";
import { standingOf } from "./periods.ts";

/**
 * Marks each scheduled route that a command has started, stopped or given other times, so that no earlier boundary
 * undoes that. An edit therefore stops nothing, and starts a route only by opening a window.
 */
export function markSchedules(before: Config, routes: Config["routes"], now: number): void {
  for (const route of routes.values()) {
    const old = before.routes.get(route.id);
    if (route === old || !(route.schedule || old?.schedule)) continue;
    // The schedule's own command has marked it.
    if (old && route.scheduleMark !== old.scheduleMark) continue;
    const isDecided = old !== undefined && route.wanted !== old.wanted;
    if (!isDecided && isDeepStrictEqual(route.schedule, old?.schedule)) continue;
    const isOwed = !isDecided && opensWindow(route, old, now);
    routes.set(route.id, { ...route, scheduleMark: { at: now, ...(isOwed && { isOwed }) } });
  }
}

function opensWindow({ schedule, wanted }: Route, old: Route | undefined, now: number): boolean {
  if (!schedule || wanted.running || !standingOf(schedule, now, now).open) return false;
  const was = old && positionOf(old, now);
  // A stop that someone made in the open window outlasts an edit of it.
  return !was?.open || was.due !== undefined;
}
