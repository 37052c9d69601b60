import { randomUUID } from "node:crypto";
import { hasAccess } from "../model/actor.ts";
import { assertNone, BLANK, ControlError, type Mistake } from "../model/control-error.ts";
import {
  DIRECTIONS,
  type Endpoint,
  NEVER_STARTED,
  NO_CHOICE,
  ROUTE_DEFAULTS,
  type Route,
  type RouteSettings,
} from "../model/route.ts";
import { stamp } from "../model/stamp.ts";
import { type Command, onRoute } from "./command.ts";
import { byPosition, endpointMistakes, type NewEndpoint, newEndpoint } from "./endpoints.ts";
import { ensureTags } from "./tags.ts";

export interface NewRoute extends Partial<RouteSettings> {
  name: string;
  /** For a copy, whose command stores the image. */
  slateImage?: string;
  /** The first is the primary. */
  sources?: NewEndpoint[];
  destinations?: NewEndpoint[];
}

export function routeMistakes({
  name,
  slate,
  slateImage,
}: Pick<Route, "name" | "slate" | "slateImage">): Mistake[] {
  const hint = "Upload one with set_slate_image, which also makes it the slate.";
  return [
    ...(name.trim() ? [] : [{ field: "name", message: BLANK }]),
    ...(slate === "image" && !slateImage ? [{ field: "slate", message: "has no image yet", hint }] : []),
  ];
}

/** A `routeId` must be one that no route has. */
export function createRoute(
  { sources = [], destinations = [], ...given }: NewRoute,
  routeId: string = randomUUID(),
): Command {
  return (draft) => {
    const settings = { ...ROUTE_DEFAULTS, ...given };
    const mistakes = routeMistakes(settings);
    const endpoints = DIRECTIONS.flatMap((direction) => {
      const siblings: Endpoint[] = [];
      for (const wanted of { source: sources, destination: destinations }[direction]) {
        const endpoint = newEndpoint({ routeId, direction, siblings }, wanted);
        mistakes.push(...endpointMistakes(endpoint, siblings));
        siblings.push(endpoint);
      }
      return siblings;
    });
    assertNone(mistakes);
    const now = stamp();
    const route = {
      ...settings,
      id: routeId,
      tags: ensureTags(draft, settings.tags),
      endpoints: byPosition(endpoints),
    };
    draft.routes.set(routeId, {
      ...route,
      wanted: NEVER_STARTED,
      choice: NO_CHOICE,
      createdAt: now,
      updatedAt: now,
    });
    return { action: "create_route", routeId };
  };
}

export function updateRoute(
  routeId: string,
  change: (stored: Route) => Partial<RouteSettings>,
  action = "update_route",
): Command {
  return onRoute(action, routeId, (stored, draft) => {
    const route = { ...stored, ...change(stored), updatedAt: stamp() };
    assertNone(routeMistakes(route));
    const mayClear = hasAccess(draft.actor, "person") && hasAccess(draft.actor, "admin");
    if (stored.protected && !route.protected && !mayClear) {
      const message =
        "Only a person can clear a route's protection, in the console or with patchbay-srt unprotect.";
      throw new ControlError("protected", message);
    }
    return { route: { ...route, tags: ensureTags(draft, route.tags) } };
  });
}

export const clearProtection = (routeId: string): Command =>
  updateRoute(routeId, () => ({ protected: false }), "clear_protection");

export function deleteRoute(routeId: string): Command {
  return onRoute("delete_route", routeId, (_, { routes }) => {
    routes.delete(routeId);
    return {};
  });
}
