import type { Compose, Proposal } from "./commands/proposal.ts";
import type { Request } from "./commands/run.ts";
import type { RouteSummary } from "./health/route-health.ts";
import type { Config } from "./model/config.ts";
import type { Route } from "./model/route.ts";
import type { RouteView } from "./model/view.ts";
import type { Network, NetworkOptions } from "./network/network.ts";
import type { ListedRecording, RecordingsQuery } from "./recordings/recordings.ts";
import type { Database } from "./store/tables.ts";

export type ListRecordings = (query: RecordingsQuery) => Promise<{ total: number; files: ListedRecording[] }>;

export interface PlacedView extends RouteView {
  /** For a route of another machine: that machine's addresses, and its own verdict. */
  elsewhere?: { network: Network; summary?: Partial<RouteSummary> } | undefined;
}

/** Shares the routes out among several machines. Without one, this machine runs them all. */
export interface Placement {
  /** This machine's routes at the start. It is given each later share through `control.reconciler`. */
  readonly share: Config;
  propose(compose: Compose, request: Request): Promise<Proposal>;
  /** Completes a view with what was last heard of its route, asking nobody. */
  recall(view: RouteView): PlacedView;
  /** Completes views with what their machines say now. */
  ask(views: RouteView[]): Promise<PlacedView[]>;
  /** What every machine is like. */
  networks(): NetworkOptions[];
  /** Those of these UDP ports that are free wherever a route may come to run. */
  freePorts(ports: number[]): Promise<number[]>;
  /** The scheduled routes that this machine looks after for those that are gone. Undefined until it can propose. */
  unattended(): Route[] | undefined;
  /** The recordings of every machine. */
  listRecordings: ListRecordings;
  /** Whether this machine may still store what it saw of a route. */
  holds(trx: Database, routeId: string): Promise<boolean>;
}
