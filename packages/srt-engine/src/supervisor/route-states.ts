import type { EventLog } from "../event-log.ts";
import type { NewEvent } from "../events.ts";
import type { Report, RouteReport, Update } from "../protocol.ts";
import type { EndpointSnapshot, RouteSnapshot, SourceSnapshot } from "../snapshot.ts";
import { endpointChanges } from "./endpoint-changes.ts";

function closed<Snapshot extends EndpointSnapshot>(endpoint: Snapshot): Snapshot {
  return { ...endpoint, state: "connecting", bytesPerSecond: 0, connections: [] };
}

const silenced = (source: SourceSnapshot): SourceSnapshot => ({ ...closed(source), verdict: "silent" });

/** The parent's copy of each route's state. It turns the child's reports into events. */
export class RouteStates {
  readonly snapshots = new Map<string, RouteSnapshot>();
  readonly spliced = new Map<string, RouteReport["spliced"]>();
  readonly #log: EventLog;
  readonly #onUpdate: (update: Update) => void;

  constructor(log: EventLog, onUpdate: (update: Update) => void) {
    this.#log = log;
    this.#onUpdate = onUpdate;
  }

  apply({ removed, routes, events }: Omit<Report, "type">): void {
    const changes = [
      ...removed.map((id) => this.#store(id)),
      ...routes.map((r) => this.#store(r.snapshot.id, r)),
    ];
    const changed = [...removed, ...routes.map(({ snapshot }) => snapshot.id)];
    this.#onUpdate({
      type: "update",
      snapshots: new Map(changed.map((id) => [id, this.snapshots.get(id)])),
      events: [...events, ...changes.flat()].map((event) => this.#log.append(event)),
    });
  }

  markRestarting(cause: string): void {
    const routes = [...this.snapshots.values()].map(({ sources, destinations, ...route }): RouteReport => {
      const endpoints = { sources: sources.map(silenced), destinations: destinations.map(closed) };
      const slate = route.slate && { ...route.slate, onAir: false };
      return {
        snapshot: { ...route, ...endpoints, at: Date.now(), status: "restarting", injecting: false, slate },
        cause,
        spliced: this.spliced.get(route.id),
      };
    });
    this.apply({ removed: [], routes, events: [] });
  }

  #store(routeId: string, report?: RouteReport): NewEvent[] {
    const before = this.snapshots.get(routeId);
    const endpoints = report ? endpointChanges(before, report.snapshot) : [];
    const from = before?.status ?? null;
    const to = report?.snapshot.status ?? null;
    if (report) this.snapshots.set(routeId, report.snapshot);
    else this.snapshots.delete(routeId);
    if (report?.spliced) this.spliced.set(routeId, report.spliced);
    else this.spliced.delete(routeId);
    if (from === to) return endpoints;
    const sourceId = report?.snapshot.activeSourceId ?? null;
    const lastDataAt = report?.snapshot.sources.find(({ id }) => id === sourceId)?.lastMediaAt ?? null;
    return [
      {
        type: "status",
        at: Date.now(),
        routeId,
        from,
        to,
        cause: report?.cause ?? null,
        sourceId,
        lastDataAt,
      },
      ...endpoints,
    ];
  }
}
