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
    const { state, connections = [] } = liveEndpoint(live, spec.id) ?? {};
    const replacement = next.get(spec.id);
    if (!endpoint || (replacement && !reconnects(spec, replacement, connections))) return [];
    // The active source counts during a dropout too: its sender is about to come back.
    const inUse = state === "flowing" || state === "connected" || spec.id === live?.activeSourceId;
    const effect = `${replacement ? "reconnect" : "close"} its ${endpointLabel(endpoint)}`;
    return inUse ? [{ route, effect, onAir: state === "flowing" }] : [];
  });
}
