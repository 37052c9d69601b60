import { setTimeout as delay } from "node:timers/promises";
import { clock } from "../native/libsrt.ts";
import type { Commands } from "../protocol.ts";
import type { Injection } from "../route/injection.ts";
import { Route } from "../route/route.ts";
import type { Source } from "../route/source.ts";
import type { RouteSnapshot } from "../snapshot.ts";
import type { RouteSpec } from "../spec.ts";
import type { Reporter } from "./reporter.ts";
import { Tap } from "./tap.ts";

/** A bind that waits for a slow name is not waited for in turn. */
const MAX_OPEN_WAIT_MS = 1000;
/** A closed port is free once libsrt's thread has woken and let go of it. */
const PORT_RELEASE_MS = 20;

/** The running routes, and the commands that change them. */
export class Relay implements Commands {
  readonly routes = new Map<string, Route>();
  readonly #reporter: Reporter;
  readonly #taps = new Map<number, Tap>();
  readonly #injections = new Map<number, Injection>();

  constructor(reporter: Reporter) {
    this.#reporter = reporter;
  }

  async setRoute(spec: RouteSpec): Promise<RouteSnapshot> {
    const route = this.routes.get(spec.id) ?? new Route(spec, this.#reporter);
    this.routes.set(spec.id, route);
    const before = route.sources;
    route.apply(spec);
    this.#endTaps(before.filter((source) => !route.sources.includes(source)));
    const binds = Promise.all(route.endpoints.map(({ transport }) => transport.opened));
    await Promise.race([binds, delay(MAX_OPEN_WAIT_MS)]);
    return this.#publish(route);
  }

  async removeRoute(routeId: string): Promise<void> {
    const route = this.routes.get(routeId);
    this.routes.delete(routeId);
    this.#endTaps(route?.sources ?? []);
    route?.close();
    this.#reporter.removed(routeId, route);
    this.#reporter.flush();
    if (route) await delay(PORT_RELEASE_MS);
  }

  switchSource(routeId: string, sourceId: string): RouteSnapshot {
    const route = this.#route(routeId);
    route.pump(clock());
    route.switchTo(this.#source(routeId, sourceId), "manual", clock());
    return this.#publish(route);
  }

  disconnect(routeId: string, connectionId: string): boolean {
    const route = this.routes.get(routeId);
    if (!route?.endpoints.some(({ transport }) => transport.disconnect(connectionId))) return false;
    this.#publish(route);
    return true;
  }

  openTap(streamId: number, routeId: string, sourceId: string): void {
    this.#taps.set(streamId, new Tap(streamId, this.#source(routeId, sourceId), this.#reporter));
  }

  openInjection(streamId: number, routeId: string): void {
    const route = this.#route(routeId);
    const onEnd = (): void => this.#reporter.send({ type: "stream", streamId, bytes: null });
    this.#injections.set(streamId, route.inject(onEnd));
    this.#publish(route);
  }

  writeStream(streamId: number, bytes: Buffer): void {
    this.#injections.get(streamId)?.write(bytes);
  }

  closeStream(streamId: number): void {
    for (const streams of [this.#taps, this.#injections]) {
      streams.get(streamId)?.end();
      streams.delete(streamId);
    }
  }

  #route(routeId: string): Route {
    const route = this.routes.get(routeId);
    if (!route) throw new Error(`Route ${routeId} is not running.`);
    return route;
  }

  #source(routeId: string, sourceId: string): Source {
    const source = this.#route(routeId).sources.find(({ id }) => id === sourceId);
    if (!source) throw new Error(`Route ${routeId} has no running source ${sourceId}.`);
    return source;
  }

  #endTaps(sources: readonly Source[]): void {
    for (const [streamId, tap] of this.#taps) {
      if (sources.includes(tap.source)) this.closeStream(streamId);
    }
  }

  /** The parent has the snapshot and the events by the time that its call resolves. */
  #publish(route: Route): RouteSnapshot {
    this.#reporter.changed(route);
    this.#reporter.flush();
    return route.report(clock()).snapshot;
  }
}
