import type { Actor, Alias, Route, RouteSummary } from "@patchbay/srt-control";
import type { Deed, ListRecordings } from "@patchbay/srt-control/placement";
import type { Reservation, RouteSnapshot, RouteSpec } from "@patchbay/srt-engine";
import type { Caller, ToolOutcome } from "@patchbay/tool-registry";
import type { PlacementRow } from "../store/tables.ts";

/** All that a node needs to run its own routes, at one revision. */
export interface Share {
  revision: number;
  routes: Route[];
  aliases: Alias[];
  placements: PlacementRow[];
  /** Routes of other nodes. One of these that a node closes has moved, and was not stopped. */
  elsewhere: string[];
}

export interface Hello {
  isEngineAlive: boolean;
  hasDatabase: boolean;
  revision: number;
  /** The codes of the faults that it has, or has just had. */
  lately: string[];
}

export interface Sighting {
  live?: RouteSnapshot | undefined;
  summary?: Partial<RouteSummary>;
}

interface Invocation {
  tool: string;
  args: unknown;
  caller: Caller | undefined;
  /** The questions that the user has said yes to. Unset where the user cannot be asked. */
  agreed: string[] | undefined;
  /** From the command line. No other node has seen the call, so this one records a refusal. */
  isFirst?: boolean;
}

/** What one node may ask of another, as JSON. Versions meet during an upgrade, so these only ever gain fields. */
export interface Calls {
  hello(nothing: object): Promise<Hello>;
  /** By route id. With `judge`, each comes with its verdict and findings. */
  look(what: {
    routeIds: string[];
    judge?: boolean;
    actor?: Actor | undefined;
  }): Promise<Record<string, Sighting>>;
  /** Puts a share on air, and says what is not yet. */
  follow(change: { share: Share } & Deed): Promise<string[]>;
  /** Says which of the ports that a running route is about to need cannot be bound. */
  tryPorts(route: { spec: RouteSpec }): Promise<Reservation["failures"]>;
  freePorts(among: { ports: number[] }): Promise<number[]>;
  /** Opens routes that are about to arrive, and says which endpoints could not be. */
  warm(routes: {
    specs: RouteSpec[];
    awaited: string[];
  }): Promise<{ routeId: string; endpointId: string; code: string; message: string }[]>;
  cool(routes: { routeIds: string[] }): Promise<null>;
  /** Null from a node that cannot run tools now, and has done nothing. */
  invoke(call: Invocation, signal: AbortSignal): Promise<ToolOutcome | null>;
  recordings: ListRecordings;
  machine(nothing: object): Promise<object>;
}
