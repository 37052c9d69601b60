import type { Engine } from "@patchbay/srt-engine";
import { SECOND } from "@patchbay/wording";
import type { Config } from "../model/config.ts";
import type { Logger } from "../model/logger.ts";
import { type Route, started } from "../model/route.ts";
import type { NetworkOptions } from "../network/network.ts";
import { planOf } from "../plan/plan.ts";
import { twinsOf } from "../plan/twins.ts";
import { isOverdueToStop } from "../schedule/due.ts";

/** A schedule comes first, and so does a stop that someone made against it. */
const startsAtBoot = ({ startAtBoot, schedule }: Route) => startAtBoot && !schedule;

/** The routes that a boot starts: those that were running, and those that are set to, unless they would double one. */
export function bootRoutes(config: Config, options: NetworkOptions & { logger: Logger }): Route[] {
  const all = [...config.routes.values()];
  const starting = new Map(
    all.filter(({ wanted }) => wanted.running).map((route) => [route.id, started(route)]),
  );
  const plan = planOf(
    { ...config, routes: new Map(all.map((route) => [route.id, started(route)])) },
    options,
  );
  for (const route of all.filter((one) => startsAtBoot(one) && !starting.has(one.id))) {
    const twins = route.endpoints.flatMap(({ id }) => twinsOf(id, plan));
    const otherRouteId = twins.find((twin) => starting.has(twin.route.id))?.route.id;
    if (!otherRouteId) starting.set(route.id, started(route));
    else
      options.logger.warn(
        { routeId: route.id, otherRouteId },
        "Left a route stopped: another sends to its output",
      );
  }
  return [...starting.values()];
}

/** The routes that this engine's boot started and could not store, and that nobody has stopped since. */
export function unstoredBoot({ routes }: Config, engine: Engine): Route[] {
  const bootedAt = engine.eventsSince(undefined).events[0]?.at ?? 0;
  return [...routes.values()]
    .filter((route) => startsAtBoot(route) && !route.wanted.running && engine.snapshot(route.id))
    .filter(({ wanted }) => !wanted.stoppedAt || Date.parse(wanted.stoppedAt) + SECOND < bootedAt)
    .map(started);
}

/** Keeps off air the routes whose window closed while their machine was down, until their schedule stores that stop. */
export function holdBackOverdue({ routes }: Config, engine: Engine, now: number): void {
  for (const route of routes.values())
    if (isOverdueToStop(route, now) && !engine.snapshot(route.id))
      routes.set(route.id, { ...route, wanted: { ...route.wanted, running: false } });
}
