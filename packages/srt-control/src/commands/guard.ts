import {
  DEFAULT_MERGE_WINDOW_MS,
  type EndpointSnapshot,
  type RouteSnapshot,
  type RouteSpec,
  reconnects,
} from "@patchbay/srt-engine";
import { MINUTE } from "@patchbay/wording";
import { linkType } from "../kinds/kinds.ts";
import { endpointLabel, type Route } from "../model/route.ts";
import { liveEndpoint } from "../model/view.ts";
import type { Plan } from "../plan/plan.ts";
import type { Draft, Interruption } from "./command.ts";

const isOnAir = (live: RouteSnapshot | undefined) => live?.status === "processing";

/** A pause in the media is no end: peers that are connected, or were served a moment ago, are waiting for more. */
function isInUse({ state, connections, lastDataAt }: EndpointSnapshot, live: RouteSnapshot): boolean {
  const wasJustServed = !isOnAir(live) && lastDataAt !== null && live.at - lastDataAt < MINUTE;
  return state === "flowing" || connections.length > 0 || wasJustServed;
}

/** An interruption of the route as a whole. */
export function interruptionOf(route: Route, live: RouteSnapshot | undefined, effect: string): Interruption {
  const endpoints = live ? [...live.sources, ...live.destinations] : [];
  return { route, effect, noticed: isOnAir(live) || endpoints.some((one) => live && isInUse(one, live)) };
}

/** Judges a change by its effect on what the engine should run, so no command can interrupt a stream by a side door. */
export function interruptionsOf(before: Plan, after: Plan, { live }: Pick<Draft, "live">): Interruption[] {
  return [...before.config.routes.values()].flatMap((route) => {
    const [was, will, snapshot] = [before.specs.get(route.id), after.specs.get(route.id), live(route.id)];
    if (!after.config.routes.has(route.id)) return [interruptionOf(route, snapshot, "delete it")];
    if (!was) return losses(route, after);
    if (!will) return [interruptionOf(route, snapshot, "stop it"), ...losses(route, after)];
    // Named as it was, since that is how the user knows it.
    const home = will.sources[0]?.id ?? "";
    const primary =
      movesOnAir(was, will, snapshot) && (before.placed.get(home) ?? after.placed.get(home))?.endpoint;
    const effect = primary && `switch it to its ${endpointLabel(primary)}, since it returns to its primary`;
    const pauseMs = delayOf(will) - delayOf(was);
    return [
      ...closings(route, [was, will], snapshot),
      ...losses(route, after),
      ...(effect ? [interruptionOf(route, snapshot, effect)] : []),
      ...(pauseMs > 0
        ? [interruptionOf(route, snapshot, `pause it for ${pauseMs} ms, to fill its merge window`)]
        : []),
    ];
  });
}

/** What edits would destroy, which counts whether or not the route runs. */
function losses(route: Route, { placed }: Plan): Interruption[] {
  return route.endpoints.flatMap((endpoint) => {
    const [was, will] = [endpoint.link, placed.get(endpoint.id)?.endpoint.link];
    const loss = will?.type === was.type && linkType(was.type).loses?.(was, will);
    return loss ? [{ route, effect: `${loss}, of its ${endpointLabel(endpoint)}`, noticed: true }] : [];
  });
}

const delayOf = ({ failover: { mode, mergeWindowMs = DEFAULT_MERGE_WINDOW_MS } }: RouteSpec): number =>
  mode === "merge" ? mergeWindowMs : 0;

/** Whether the route would begin returning to a source other than the one that it is on. */
function movesOnAir(was: RouteSpec, will: RouteSpec, live: RouteSnapshot | undefined): boolean {
  const homeOf = ({ failover, sources }: RouteSpec) =>
    failover.mode === "active" ? sources[0]?.id : undefined;
  const [home, active] = [homeOf(will), live?.activeSourceId];
  return (
    home !== undefined &&
    home !== homeOf(was) &&
    home !== active &&
    will.sources.some(({ id }) => id === active)
  );
}

function closings(
  route: Route,
  specs: [RouteSpec, RouteSpec],
  live: RouteSnapshot | undefined,
): Interruption[] {
  const [was, will] = specs.map(
    ({ sources, destinations }) => new Map([...sources, ...destinations].map((spec) => [spec.id, spec])),
  );
  return route.endpoints.flatMap((endpoint) => {
    const [spec, replacement] = [was?.get(endpoint.id), will?.get(endpoint.id)];
    const state = liveEndpoint(live, endpoint.id);
    const { lastDataAt, connections = [] } = state ?? {};
    if (!spec || (replacement && !reconnects(spec, replacement, connections))) return [];
    // In a dropout every endpoint counts: its peer is about to come back. On air, a spare that was never used does not.
    if (isOnAir(live) && !lastDataAt && connections.length === 0 && spec.id !== live?.activeSourceId)
      return [];
    const effect = `${replacement ? "reconnect" : "close"} its ${endpointLabel(endpoint)}`;
    return [{ route, effect, noticed: Boolean(live && state && isInUse(state, live)) }];
  });
}
