import { SECOND } from "@patchbay/wording";
import { type FaultKind, type SpanRow, WHOLE_ROUTE } from "../storage/tables.ts";
import { steadyNow } from "./clock.ts";
import type { FaultChange } from "./incidents.ts";
import { keyOf, type Spans } from "./spans.ts";

/** How long an endpoint has to come good on a route that is on air: after a start, an edit or a failover. */
const GRACE_MS = 20 * SECOND;
/** A source that a switch has just left may count as flowing for this much longer. */
const LEAVING_MS = 5 * SECOND;
const PICTURE_KINDS: FaultKind[] = ["black", "frozen", "silent"];
/** The shortest fault of a picture lasts this long, so none fits into a plain reload. */
const LEAST_UNWATCHED_MS = 5 * SECOND;
const AWAY = "The control plane was away, so they may have been black, frozen or silent.";

const isFault = (kind: SpanRow["kind"]): kind is FaultKind => kind !== "in_service" && kind !== "unwatched";

/** One thing that is watched on a running route. */
interface Check {
  kind: FaultKind;
  /** Empty for what concerns the route's picture or sound. */
  endpointId: string;
  /** Null while all is well, and undefined while nobody can tell. `since` is null if it has never been well. */
  fault: { cause: string; since: number | null } | null | undefined;
}

export interface Checkup {
  routeId: string;
  at: number;
  isOnAir: boolean;
  activeSourceId: string | null;
  checks: Check[];
  /** It is of some endpoints at the moment when they changed, which may be long ago, and says nothing of the rest. */
  isPartial?: boolean;
}

interface Watched {
  /** The checks that were well last time. */
  well: Set<string>;
  /** On the steady clock, since when each fault that is no news yet has lasted with the route on air. */
  patientSince: Map<string, number>;
  activeSourceId?: string | null;
  /** The switch itself tells of the source that it left. */
  left?: { sourceId: string | null | undefined; until: number };
  /** Since when no process has been there to look at the picture. */
  awaySince?: number;
}

type State = { routeId: string; patientSince: [string, number][]; awaySince?: number }[];

/**
 * Follows what goes wrong on a route without taking it off air. Every fault is recorded from its start, for the
 * availability. It gets its cause, and so its place in the timeline and in alerts, once it is news.
 */
export class Faults {
  readonly #routes = new Map<string, Watched>();
  readonly #spans: Spans;
  readonly #tell: (change: FaultChange) => void;

  constructor(spans: Spans, tell: (change: FaultChange) => void) {
    this.#spans = spans;
    this.#tell = tell;
  }

  /** For the checkpoint. It holds only on the same engine, which proves that the steady clock went on. */
  get state(): State {
    return [...this.#routes].flatMap(([routeId, { patientSince, awaySince }]) =>
      patientSince.size > 0 || awaySince ? { routeId, patientSince: [...patientSince], awaySince } : [],
    );
  }

  restore(state: unknown = []): void {
    for (const { routeId, patientSince, awaySince } of state as State)
      this.#routes.set(routeId, { well: new Set(), patientSince: new Map(patientSince), awaySince });
  }

  noteAway(routeId: string, since: number): void {
    this.#watched(routeId).awaySince ??= since;
  }

  observe({ routeId, at, isOnAir, activeSourceId, checks, isPartial }: Checkup): void {
    const lateMs = Math.max(0, Date.now() - at);
    const now = steadyNow() - lateMs;
    const route = this.#watched(routeId);
    const before = { ...route };
    route.well = new Set(isPartial ? before.well : []);
    route.patientSince = new Map(isPartial ? before.patientSince : []);
    if (activeSourceId !== route.activeSourceId)
      route.left = { sourceId: route.activeSourceId, until: now + LEAVING_MS };
    route.activeSourceId = activeSourceId;
    const unchecked = new Map(this.#open(routeId).map((row) => [keyOf(row), row]));

    for (const { kind, endpointId, fault } of checks) {
      const subject = { route_id: routeId, endpoint_id: endpointId, kind };
      const key = keyOf(subject);
      const open = unchecked.get(key);
      for (const keys of [unchecked, route.well, route.patientSince]) keys.delete(key);
      if (fault === null) {
        route.well.add(key);
        const lastedMs = open && this.#spans.end(open, at, "recovered");
        // Told after a start too, as an alert may be open from before the stop.
        if (!before.well.has(key))
          this.#tell({
            type: "mended",
            at,
            routeId,
            endpointId,
            kind,
            lastedMs: open?.cause ? (lastedMs ?? null) : null,
            lateMs,
          });
      } else if (fault && !open?.cause) {
        const wasLeft = route.left?.sourceId === endpointId && now < route.left.until;
        const isSudden = before.well.has(key) && fault.since !== null && !wasLeft;
        const patientSince = before.patientSince.get(key) ?? now;
        // A listener that nobody has used is no news, however long that lasts.
        if (isOnAir && kind !== "no_receiver") route.patientSince.set(key, patientSince);
        const isOverdue = now - patientSince >= GRACE_MS;
        const cause = isOnAir && (isSudden || isOverdue || PICTURE_KINDS.includes(kind)) ? fault.cause : null;
        if (open && !cause) continue;
        const row = open
          ? this.#spans.blame(open, cause)
          : this.#spans.begin(subject, fault.since ?? at, cause);
        this.retell(row, { lateMs });
      }
    }
    for (const row of unchecked.values())
      if (!isPartial || checks.some(({ endpointId }) => endpointId === row.endpoint_id)) this.#drop(row, at);
    if (isPartial || route.awaySince === undefined) return;
    if (at - route.awaySince >= LEAST_UNWATCHED_MS && checks.some(({ kind }) => PICTURE_KINDS.includes(kind)))
      this.#recordUnwatched(routeId, route.awaySince, at);
    route.awaySince = undefined;
  }

  /** Tells of a fault that goes on, if it is news. */
  retell(
    { route_id: routeId, endpoint_id: endpointId, kind, since: at, cause }: SpanRow,
    how: { toldElsewhere?: boolean; lateMs?: number },
  ): void {
    if (isFault(kind) && cause) this.#tell({ type: "fault", at, routeId, endpointId, kind, cause, ...how });
  }

  /** The route has stopped. */
  endAll(routeId: string, at: number): void {
    for (const row of this.#open(routeId)) this.#drop(row, at);
    this.forget(routeId);
  }

  forget(routeId: string): void {
    this.#routes.delete(routeId);
  }

  #watched(routeId: string): Watched {
    const route = this.#routes.get(routeId) ?? { well: new Set(), patientSince: new Map() };
    this.#routes.set(routeId, route);
    return route;
  }

  #open(routeId: string): SpanRow[] {
    return this.#spans.allOpen(routeId).filter(({ kind }) => isFault(kind));
  }

  #recordUnwatched(route_id: string, at: number, until: number): void {
    const subject = { route_id, endpoint_id: WHOLE_ROUTE, kind: "unwatched", cause: AWAY } as const;
    const times = { at, since: at, ended_at: until, occurrences: 1, well_ms: 0 };
    this.#spans.recordPast({ ...subject, ...times, ended_by: "recovered" });
  }

  #drop(row: SpanRow, at: number): void {
    const { route_id: routeId, endpoint_id: endpointId, kind, cause } = row;
    this.#spans.end(row, at, "stopped");
    if (isFault(kind) && cause) this.#tell({ type: "unwatched", at, routeId, endpointId, kind });
  }
}
