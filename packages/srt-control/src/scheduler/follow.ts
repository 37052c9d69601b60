import type { Command } from "../commands/command.ts";
import { startRoute, stopRoute } from "../commands/operate.ts";
import { type Actor, scopesFor } from "../model/actor.ts";
import { ControlError } from "../model/control-error.ts";
import { positionOf } from "../schedule/due.ts";

/** No token or user has this id. */
export const THE_SCHEDULE: Actor = { id: "@schedule", name: "The schedule", scopes: scopesFor("operate") };

/** Somebody else, such as another node, has seen to it. */
export const NOT_DUE = "not_due";

/** Does what a route's schedule has due. The mark moves in the same transaction, so that it is done once. */
export function followSchedule(routeId: string, clock: () => number): Command {
  return (draft) => {
    const route = draft.routes.get(routeId);
    const due = route && positionOf(route, clock())?.due;
    if (!route || !due) throw new ControlError(NOT_DUE, "The schedule has nothing to do.");
    draft.routes.set(routeId, { ...route, scheduleMark: { at: due.at } });
    const { running } = route.wanted;
    if (due.act === "start" && !running) return startRoute(routeId)(draft);
    if (due.act !== "stop" || !running) return { action: "follow_schedule", routeId, isRepeat: true };
    return route.protected ? { action: "spare_protected_route", routeId } : stopRoute(routeId)(draft);
  };
}
