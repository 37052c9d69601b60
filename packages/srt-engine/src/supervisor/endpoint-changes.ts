import type { EndpointsEvent } from "../events.ts";
import type { EndpointSnapshot, RouteSnapshot, SourceSnapshot } from "../snapshot.ts";

/** All that decides whether an endpoint has a fault, and whether that is news. */
function standingOf(route: RouteSnapshot, endpoint: EndpointSnapshot & Partial<SourceSnapshot>): string {
  const { state, problem, connections, verdict } = endpoint;
  const isStalled = connections.length > 0 && connections.every(({ srt }) => srt?.stalled);
  // An outage or a switch changes nothing for a destination that is well, of which there may be hundreds.
  if (!verdict && !problem && !isStalled && (state === "flowing" || state === "connected")) return "well";
  return [route.status, route.activeSourceId, state, problem?.code, verdict, isStalled].join();
}

const endpointsOf = (route: RouteSnapshot) => [...route.sources, ...route.destinations];

export function endpointChanges(before: RouteSnapshot | undefined, after: RouteSnapshot): EndpointsEvent[] {
  const was = new Map(before && endpointsOf(before).map((one) => [one.id, standingOf(before, one)]));
  const changed = new Set(
    endpointsOf(after).flatMap((one) => (was.get(one.id) === standingOf(after, one) ? [] : one.id)),
  );
  if (changed.size === 0) return [];
  const snapshots = (before ? [before, after] : [after]).map((route) => ({
    ...route,
    sources: route.sources.filter(({ id }) => changed.has(id)).map((source) => ({ ...source, stream: null })),
    destinations: route.destinations.filter(({ id }) => changed.has(id)),
  }));
  return [{ type: "endpoints", at: after.at, routeId: after.id, count: changed.size, snapshots }];
}
