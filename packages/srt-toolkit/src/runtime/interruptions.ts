import { type RouteSnapshot, type RouteSpec, reconnects } from "@patchbay/srt-engine";
import { liveEndpoint } from "../endpoints/record.ts";
import { endpointLabel } from "../endpoints/schema.ts";
import type { Route } from "../routes/store.ts";

/** Something that a call is about to do to a running route. */
export interface Interruption {
  route: Route;
  /** Completes "This will ...". */
  effect: string;
  /** Whether viewers would notice now. A protected route refuses the interruption even if not. */
  onAir: boolean;
}

export function isOnAir(live: RouteSnapshot | undefined): boolean {
  return live?.status === "processing";
}

interface Change {
  /** As it was before the change. */
  route: Route;
  live: RouteSnapshot | undefined;
  before: RouteSpec | undefined;
  after: RouteSpec | undefined;
}

/** What going from one spec to the next would interrupt. */
export function interruptionsOf({ route, live, before, after }: Change): Interruption[] {
  if (!before) return [];
  if (!after) return [{ route, effect: "stop it", onAir: isOnAir(live) }];

  const next = new Map([...after.sources, ...after.destinations].map((spec) => [spec.id, spec]));
  return [...before.sources, ...before.destinations].flatMap((spec) => {
    const endpoint = route.endpoints.find(({ id }) => id === spec.id);
    const { state, lastDataAt, connections = [] } = liveEndpoint(live, spec.id) ?? {};
    const replacement = next.get(spec.id);
    if (!endpoint || (replacement && !reconnects(spec, replacement, connections))) return [];
    // In a dropout every endpoint counts: its peer is about to come back. On air, a spare that was never used does not.
    const isUnused =
      isOnAir(live) && !lastDataAt && connections.length === 0 && spec.id !== live?.activeSourceId;
    const effect = `${replacement ? "reconnect" : "close"} its ${endpointLabel(endpoint)}`;
    return isUnused ? [] : [{ route, effect, onAir: state === "flowing" }];
  });
}
