import type { Caller } from "@patchbay/tool-registry";
import { loadRoutes, type Route, requireRoute } from "../routes/store.ts";
import { type Services, viewOf } from "../services.ts";
import type { RecentSnapshots } from "./recent.ts";
import {
  type HealthView,
  type RouteHealth,
  type RouteSummary,
  routeHealth,
  routeSummary,
} from "./route-health.ts";

const WORST_FIRST = ["down", "degraded", "ok", "stopped"] as const;

export interface FleetHealth {
  counts: Record<(typeof WORST_FIRST)[number], number>;
  routes: RouteSummary[];
}

export interface HealthMonitor {
  route(routeId: string, caller: Caller | undefined): Promise<RouteHealth>;
  fleet(caller: Caller | undefined, tag?: string): Promise<FleetHealth>;
}

/** Judges routes from what is stored and what the engine reports. */
export function createHealthMonitor(services: Services, recent: RecentSnapshots): HealthMonitor {
  const healthView = (route: Route, caller: Caller | undefined): HealthView => ({
    ...viewOf(services, route, caller),
    baseline: recent.baseline(route.id),
    plan: services.runner.plan(route.id),
  });
  return {
    route: async (routeId, caller) =>
      routeHealth(healthView(await requireRoute(services.db, routeId), caller)),
    async fleet(caller, tag) {
      const stored = (await loadRoutes(services.db)).filter(({ tags }) => !tag || tags.includes(tag));
      const summaries = stored.map((route) => routeSummary(healthView(route, caller)));
      const withHealth = (health: string) => summaries.filter((summary) => summary.health === health);
      const counts = Object.fromEntries(WORST_FIRST.map((health) => [health, withHealth(health).length]));
      return { counts: counts as FleetHealth["counts"], routes: WORST_FIRST.flatMap(withHealth) };
    },
  };
}
