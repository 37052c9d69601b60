import type {
  EndpointSnapshot,
  Engine,
  EngineEvent,
  RouteSnapshot,
  SourceSnapshot,
} from "@patchbay/srt-engine";
import { PICTURE_FAULTS, type PictureFault, type PictureState } from "../model/picture.ts";
import type { Endpoint } from "../model/route.ts";
import { liveEndpoint } from "../model/view.ts";
import { type Plan, whyLeftOut } from "../plan/plan.ts";
import { leadingFinding } from "./endpoint-findings.ts";
import { PICTURE_WORDS } from "./picture-findings.ts";

/** Null while all is well, and undefined while nobody can tell. `since` is null for what has never been well. */
type Fault = { cause: string; since: number | null } | null | undefined;

interface Check {
  kind: "taker_lost" | "no_receiver" | "backup_dead" | "source_impaired" | PictureFault;
  /** Empty for the picture and the sound, which outlast a switch. */
  endpointId: string;
  fault: Fault;
}

/** Everything that can go wrong on a running route without taking it off air, and whether it has. */
export interface Checkup {
  routeId: string;
  at: number;
  isOnAir: boolean;
  activeSourceId: string | null;
  checks: Check[];
  /** It is of some endpoints at the moment when they changed, which may be long ago, and says nothing of the rest. */
  isPartial?: boolean;
}

const causeOf = (endpoint: Endpoint, live: EndpointSnapshot, now: number) =>
  leadingFinding({ endpoint, live, before: undefined, standby: false, now })?.summary ??
  (endpoint.direction === "source" ? "It carries no media." : "It is dialling its peer.");

/** It goes by the engine's states alone, so that it holds for every kind that pushes. */
function destinationFaults(endpoint: Endpoint, live: EndpointSnapshot, route: RouteSnapshot) {
  const { state, problem, connections, lastDataAt } = live;
  const since = route.status === "processing" ? lastDataAt : route.at;
  if (state === "waiting") return { no_receiver: { cause: "Its last receiver has left.", since } };
  if (problem || (state !== "flowing" && state !== "connected"))
    return { taker_lost: { cause: causeOf(endpoint, live, route.at), since } };
  if (connections.length === 0 || !connections.every(({ srt }) => srt?.stalled)) return {};
  // Sending to a dead receiver succeeds until the link times out.
  const waitedMs = Math.min(...connections.map(({ srt }) => srt?.bufferMs ?? 0));
  const stalled = { cause: "The receiver has stopped taking packets.", since: route.at - waitedMs };
  return endpoint.link.type === "srt-listener" ? { no_receiver: stalled } : { taker_lost: stalled };
}

function sourceFaults(endpoint: Endpoint, live: SourceSnapshot, route: RouteSnapshot) {
  if (live.state === "flowing" && live.verdict === "playing") return {};
  // A moment of silence, of which the cause is not known yet.
  if (live.state === "flowing" && live.verdict === "silent")
    return { backup_dead: undefined, source_impaired: undefined };
  const isImpaired =
    live.state === "flowing" && (live.verdict === "damaged" || live.verdict === "missing_track");
  // A source that an edit has opened anew still has the time of its last media, but none of data.
  const lostAt = live.lastDataAt === null ? null : live.lastMediaAt;
  const fault = { cause: causeOf(endpoint, live, route.at), since: isImpaired ? route.at : lostAt };
  if (endpoint.id !== route.activeSourceId)
    return { backup_dead: fault, source_impaired: "unwatched" } as const;
  // An active source that is dead is the route's outage.
  return { backup_dead: undefined, source_impaired: isImpaired ? fault : undefined };
}

function endpointChecks(endpoint: Endpoint, route: RouteSnapshot, plan: Plan): Check[] {
  const isSource = endpoint.direction === "source";
  const kinds = isSource
    ? (["backup_dead", "source_impaired"] as const)
    : (["taker_lost", "no_receiver"] as const);
  const live = liveEndpoint(route, endpoint.id);
  const cause = live ? undefined : whyLeftOut(endpoint, plan);
  let faults: Partial<Record<Check["kind"], Fault | "unwatched">>;
  if (!live) faults = { [kinds[0]]: cause ? { cause, since: route.at } : undefined, [kinds[1]]: undefined };
  else if (isSource) faults = sourceFaults(endpoint, live as SourceSnapshot, route);
  else faults = destinationFaults(endpoint, live, route);
  return kinds.flatMap((kind) => {
    const fault = kind in faults ? faults[kind] : null;
    return fault === "unwatched" ? [] : { kind, endpointId: endpoint.id, fault };
  });
}

function pictureChecks({ faults }: PictureState, { at }: RouteSnapshot): Check[] {
  return PICTURE_FAULTS.filter((kind) => kind in faults).map((kind) => {
    const lastedMs = faults[kind];
    const fault =
      typeof lastedMs === "number" ? { cause: PICTURE_WORDS[kind].summary, since: at - lastedMs } : lastedMs;
    return { kind, endpointId: "", fault };
  });
}

export function checkup(live: RouteSnapshot, plan: Plan, picture: PictureState | undefined): Checkup {
  const endpoints = plan.config.routes.get(live.id)?.endpoints.filter(({ enabled }) => enabled) ?? [];
  const checks = endpoints.flatMap((endpoint) => endpointChecks(endpoint, live, plan));
  if (picture) checks.push(...pictureChecks(picture, live));
  const { id: routeId, at, status, activeSourceId } = live;
  return { routeId, at, isOnAir: status === "processing", activeSourceId, checks };
}

/** Checks endpoints on both sides of each change, starting with the changes that the engine has kept since `cursor`. */
export function onEachChange(
  engine: Pick<Engine, "subscribe" | "eventsSince">,
  { cursor, plan }: { cursor: string | undefined; plan(): Plan },
  take: (checkup: Checkup) => void,
): () => void {
  function hear(event: EngineEvent): void {
    for (const then of event.type === "endpoints" ? event.snapshots : []) {
      const { checks, ...route } = checkup(then, plan(), undefined);
      const changed = checks.filter(({ endpointId }) => liveEndpoint(then, endpointId));
      take({ ...route, checks: changed, isPartial: true });
    }
  }
  const missed = cursor ? engine.eventsSince(cursor).events : [];
  // The history has already ended all that a route had open at its last stop.
  const lastStops = new Map(
    missed.flatMap((event, index) => (event.type === "status" && !event.to ? [[event.routeId, index]] : [])),
  );
  for (const [index, event] of missed.entries())
    if (index > (lastStops.get(event.routeId ?? "") ?? -1)) hear(event);
  return engine.subscribe(hear);
}

/** Calls `take` with each new snapshot of a route, though an event repeats those that have not changed. */
export function onEachSnapshot(
  engine: Pick<Engine, "subscribe">,
  take: (live: RouteSnapshot) => void,
): () => void {
  const seen = new WeakSet<RouteSnapshot>();
  return engine.subscribe((event) => {
    for (const live of event.type === "snapshots" ? event.routes : []) {
      if (!seen.has(live)) take(live);
      seen.add(live);
    }
  });
}
