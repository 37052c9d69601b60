import type { EndpointSnapshot, RouteSnapshot } from "@patchbay/srt-engine";
import type { Actor } from "./actor.ts";
import { type Endpoint, endpointsOf, type Route } from "./route.ts";

/** A route as it stands, and who is looking at it. */
export interface RouteView {
  route: Route;
  /** Undefined while it is stopped. */
  live: RouteSnapshot | undefined;
  actor: Actor | undefined;
  /** In a cluster, the node that it is placed on. */
  node?: string | null;
  /** The time that its schedule is judged by. Defaults to the system's. */
  now?: number;
}

const indexes = new WeakMap<RouteSnapshot, Map<string, EndpointSnapshot>>();

export function liveEndpoint(live: RouteSnapshot | undefined, id: string): EndpointSnapshot | undefined {
  if (!live) return undefined;
  if (!indexes.has(live))
    indexes.set(live, new Map([...live.sources, ...live.destinations].map((one) => [one.id, one])));
  return indexes.get(live)?.get(id);
}

/** What the engine says of an endpoint. One that should be running but is unknown to it could not be opened. */
export function endpointState(endpoint: Endpoint, live: RouteSnapshot | undefined) {
  if (!live || !endpoint.enabled) return "stopped";
  return liveEndpoint(live, endpoint.id)?.state ?? "failed";
}

/** The source that is on air or, for a stopped route, the one that it would start on. */
export function activeSourceId({ route, live }: Omit<RouteView, "actor">): string | null {
  const sources = endpointsOf(route, "source");
  const primary = sources.find(({ enabled }) => enabled) ?? sources[0];
  return live?.activeSourceId ?? route.choice.sourceId ?? primary?.id ?? null;
}
