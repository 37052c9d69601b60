import type { FailoverSpec } from "@patchbay/srt-engine";
import { isoSeconds } from "@patchbay/wording";
import { ControlError, found } from "./control-error.ts";
import type { Link } from "./link.ts";
import type { Schedule, ScheduleMark } from "./schedule.ts";

export const MAX_ENDPOINTS = { source: 16, destination: 1000 };
export const DIRECTIONS = ["source", "destination"] as const;
export type Direction = (typeof DIRECTIONS)[number];

/** JSON that is kept for the program that set it, and never read here. */
export type Annotations = Record<string, unknown>;

export interface EndpointSettings {
  name?: string;
  enabled: boolean;
  link: Link;
  /** For a source: the one program to take from a multiplex. */
  programNumber?: number;
  annotations?: Annotations;
}

export interface Endpoint extends EndpointSettings {
  id: string;
  routeId: string;
  direction: Direction;
  /** For sources, the failover order. */
  position: number;
  /** Rises when its playback links are revoked. */
  linkGeneration?: number;
  /** Rises with each edit. */
  version: number;
  /** When a source was last probed, and when it last failed. */
  seen: { lastProbeAt: string | null; lastFailureAt: string | null };
  createdAt: string;
  updatedAt: string;
}

export interface RouteSettings {
  name: string;
  startAtBoot: boolean;
  /** Refuses whatever would interrupt the route. Only a person can clear it. */
  protected: boolean;
  failover: FailoverSpec;
  /** `off` forwards a new source's bytes untouched. `auto` when unset. */
  splice?: "auto" | "off" | undefined;
  /** What is sent while no source is on air. `off` when unset. */
  slate?: "off" | "bars" | "black" | "image" | undefined;
  /** Whether the source on air is decoded, to find black, frozen and silent. */
  watchPicture?: boolean | undefined;
  /** Names. */
  tags: string[];
  /** In a cluster, the nodes that may run it, best first. Any may when there are none. */
  nodes?: string[] | undefined;
  /** When it starts and stops by itself. */
  schedule?: Schedule | undefined;
  annotations?: Annotations;
}

/** Defaults are stored with a route, so that a later version's defaults change none that is running. */
export const ROUTE_DEFAULTS: Omit<RouteSettings, "name"> = {
  startAtBoot: false,
  protected: false,
  failover: { mode: "passive", switchAfterMs: 500, cooldownMs: 10_000, primaryStableMs: 15_000 },
  tags: [],
};

/** Whether a route should be running. */
export interface WantedState {
  running: boolean;
  startedAt: string | null;
  stoppedAt: string | null;
}

/** The source that a route was last on, and so starts on. While it runs, the engine has the last word. */
export interface Choice {
  sourceId: string | null;
  reason: string | null;
  at: string | null;
}

export const NEVER_STARTED: WantedState = { running: false, startedAt: null, stoppedAt: null };
export const NO_CHOICE: Choice = { sourceId: null, reason: null, at: null };

export interface Route extends RouteSettings {
  id: string;
  /** By position. */
  endpoints: Endpoint[];
  /** The SHA-256 of the still that is stored for its slate. */
  slateImage?: string;
  /** Kept by the command path, for a route with a schedule. */
  scheduleMark?: ScheduleMark | undefined;
  wanted: WantedState;
  choice: Choice;
  createdAt: string;
  updatedAt: string;
}

export function started(route: Route): Route {
  return { ...route, wanted: { running: true, startedAt: isoSeconds(), stoppedAt: null } };
}

export function endpointsOf({ endpoints }: Route, direction: Direction): Endpoint[] {
  return endpoints.filter((endpoint) => endpoint.direction === direction);
}

/** Fails as "Not found" for an id of the other direction or of another route too. */
export function requireEndpoint(route: Route, direction: Direction, id: string): Endpoint {
  const endpoints = endpointsOf(route, direction);
  const endpoint = endpoints.find((one) => one.id === id);
  // A route's name stands for its id, so callers try the same here.
  const named = endpoint ? [] : endpoints.filter(({ name }) => name === id);
  if (named[0]) {
    const ids = named.map((one) => one.id).join(" or ");
    throw new ControlError(
      "not_found",
      `Not found. Give the id of the ${endpointLabel(named[0])}, not its name: ${ids}`,
    );
  }
  return found(endpoint);
}

/** How messages name an endpoint, such as `source "Camera 1"`. */
export function endpointLabel({ direction, position, name }: Endpoint): string {
  return `${direction} ${name ? JSON.stringify(name) : `at position ${position}`}`;
}
