import type { Readable, Writable } from "node:stream";
import type { EngineEvent } from "./events.ts";
import type { RouteSnapshot } from "./snapshot.ts";
import type { RouteSpec } from "./spec.ts";

export interface EngineLogger {
  error(fields: object, message: string): void;
}

export interface EngineOptions {
  /** Hears only of faults in the engine itself. What happens to routes comes as events. */
  logger: EngineLogger;
}

export interface Engine {
  /** The child process that moves the packets; undefined while it is being replaced. */
  readonly pid: number | undefined;
  /**
   * Starts a route, or changes a running one and touches only the endpoints that differ. Resolves once every
   * bind has been tried: one that failed shows as that endpoint's `problem`, and is retried.
   */
  setRoute(spec: RouteSpec): Promise<RouteSnapshot>;
  /** Closes a route's sockets. An unknown route is no error. */
  removeRoute(routeId: string): Promise<void>;
  /** Puts a source on air, whatever the cooldown. */
  switchSource(routeId: string, sourceId: string): Promise<RouteSnapshot>;
  /** Closes one connection, and tells whether it was there. */
  disconnect(routeId: string, connectionId: string): Promise<boolean>;
  /** The latest snapshot, at most about a second old; undefined for a route that is not running. */
  snapshot(routeId: string): RouteSnapshot | undefined;
  /** A copy of what a source delivers from now on, standby or not. A slow reader loses bytes. Destroy to end. */
  tap(routeId: string, sourceId: string): Readable;
  /** Sends a paced transport stream to the destinations. It closes when a source delivers or the route stops. */
  inject(routeId: string): Writable;
  /** Returns the function that unsubscribes. */
  subscribe(listener: (event: EngineEvent) => void): () => void;
  /** Ends the child process, and waits for it. */
  stop(): Promise<void>;
}
