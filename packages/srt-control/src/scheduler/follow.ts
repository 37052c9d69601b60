import type { Command, Draft, Edit } from "../commands/command.ts";
import { startRoute, stopRoute } from "../commands/operate.ts";
import { type Actor, scopesFor } from "../model/actor.ts";
import { positionOf } from "../schedule/due.ts";

/** No token or user has this id. */
export const THE_SCHEDULE: Actor = { id: "@schedule", name: "The schedule", scopes: scopesFor("operate") };

/**
 * Does what the routes' schedules have due, unless somebody, such as another node, has seen to it. Each mark moves
 * in the same transaction, so that it is done once.
 */
export function followSchedules(routeIds: string[], now: number): Command {
  return (draft) => ({
    action: "follow_schedules",
    parts: routeIds.flatMap((id) => follow(id, draft, now) ?? []),
  });
}

function follow(routeId: string, draft: Draft, now: number): Edit | undefined {
  const route = draft.routes.get(routeId);
  const due = route && positionOf(route, now)?.due;
  if (!route || !due) return undefined;
  draft.routes.set(routeId, { ...route, scheduleMark: { at: due.at } });
  const { running } = route.wanted;
  if (due.act === "start" && !running) return startRoute(routeId)(draft);
  if (due.act !== "stop" || !running) return { action: "follow_schedule", routeId, isRepeat: true };
  return route.protected ? { action: "spare_protected_route", routeId } : stopRoute(routeId)(draft);
}
