import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { checkLink } from "../kinds/kinds.ts";
import { assertNone, ControlError, type Mistake, TAKEN } from "../model/control-error.ts";
import {
  type Direction,
  type Endpoint,
  type EndpointSettings,
  endpointsOf,
  MAX_ENDPOINTS,
  type Route,
  requireEndpoint,
} from "../model/route.ts";
import { stamp } from "../model/stamp.ts";
import { type Command, onRoute } from "./command.ts";

export interface NewEndpoint extends Omit<EndpointSettings, "enabled"> {
  id?: string;
  /** True when unset. */
  enabled?: boolean;
  /** The next when unset. */
  position?: number | undefined;
}

export interface EndpointRef {
  routeId: string;
  direction: Direction;
  id: string;
}

export const byPosition = (endpoints: Endpoint[]) => endpoints.toSorted((a, b) => a.position - b.position);

export function newEndpoint(
  { routeId, direction, siblings }: Omit<EndpointRef, "id"> & { siblings: Endpoint[] },
  { id = randomUUID(), enabled = true, position, ...settings }: NewEndpoint,
): Endpoint {
  if (siblings.length >= MAX_ENDPOINTS[direction])
    throw new ControlError("too_many", `A route can have at most ${MAX_ENDPOINTS[direction]} ${direction}s`);
  position ??= Math.max(-1, ...siblings.map((sibling) => sibling.position)) + 1;
  const now = stamp();
  const seen = { lastProbeAt: null, lastFailureAt: null };
  return {
    ...settings,
    id,
    routeId,
    direction,
    position,
    enabled,
    seen,
    version: 1,
    createdAt: now,
    updatedAt: now,
  };
}

export function endpointMistakes(
  { id, link, direction, position }: Endpoint,
  siblings: Endpoint[],
): Mistake[] {
  const hint = `position ${position} is in use; leave it out, or use reorder_sources`;
  // A stored link is not judged again by rules that have grown stricter since.
  const isStored = siblings.some((sibling) => sibling.id === id && isDeepStrictEqual(sibling.link, link));
  const isTaken = siblings.some((sibling) => sibling.position === position && sibling.id !== id);
  const mistakes = [
    ...(isStored ? [] : checkLink(link, direction)),
    ...(isTaken ? [{ field: "position", message: TAKEN, hint }] : []),
  ];
  return mistakes.map((mistake) => ({ ...mistake, endpointId: id }));
}

export const edited = (endpoint: Endpoint): Endpoint => ({
  ...endpoint,
  version: endpoint.version + 1,
  updatedAt: stamp(),
});

/** The route with these endpoints. A source that is disabled or gone is no longer its choice. */
export function withEndpoints(route: Route, endpoints: Endpoint[]): Route {
  const { choice } = route;
  const isKept = !choice.sourceId || endpoints.some(({ id, enabled }) => enabled && id === choice.sourceId);
  return {
    ...route,
    endpoints: byPosition(endpoints),
    choice: isKept ? choice : { ...choice, sourceId: null },
  };
}

export function createEndpoint(routeId: string, direction: Direction, given: NewEndpoint): Command {
  const endpointId = given.id ?? randomUUID();
  return onRoute(`create_${direction}`, routeId, (route) => {
    const siblings = endpointsOf(route, direction);
    const endpoint = newEndpoint({ routeId, direction, siblings }, { ...given, id: endpointId });
    assertNone(endpointMistakes(endpoint, siblings));
    return { endpointId, route: withEndpoints(route, [...route.endpoints, endpoint]) };
  });
}

export function updateEndpoint(
  { routeId, direction, id }: EndpointRef,
  change: (stored: Endpoint) => Partial<EndpointSettings & Pick<Endpoint, "position">>,
): Command {
  return onRoute(`update_${direction}`, routeId, (route) => {
    const stored = requireEndpoint(route, direction, id);
    const endpoint = { ...stored, ...change(stored) };
    if (isDeepStrictEqual(endpoint, stored)) return { endpointId: id };
    assertNone(endpointMistakes(endpoint, endpointsOf(route, direction)));
    const endpoints = route.endpoints.map((one) => (one === stored ? edited(endpoint) : one));
    return { endpointId: id, route: withEndpoints(route, endpoints) };
  });
}

export function deleteEndpoint({ routeId, direction, id }: EndpointRef): Command {
  return onRoute(`delete_${direction}`, routeId, (route) => {
    const doomed = requireEndpoint(route, direction, id);
    if (route.wanted.running && route.choice.sourceId === id)
      throw new ControlError("in_use", "Active source cannot be deleted");
    return {
      endpointId: id,
      route: withEndpoints(
        route,
        route.endpoints.filter((one) => one !== doomed),
      ),
    };
  });
}

export function reorderSources(routeId: string, ids: string[]): Command {
  return onRoute("reorder_sources", routeId, (route) => {
    const sources = endpointsOf(route, "source");
    const isSameSet =
      ids.length > 0 && ids.length === sources.length && sources.every(({ id }) => ids.includes(id));
    if (!isSameSet) throw new ControlError("invalid_order", "Invalid source order");
    const endpoints = route.endpoints.map((one) => {
      const position = ids.indexOf(one.id);
      return position < 0 || position === one.position ? one : edited({ ...one, position });
    });
    return { details: { source_ids: ids }, route: withEndpoints(route, endpoints) };
  });
}
