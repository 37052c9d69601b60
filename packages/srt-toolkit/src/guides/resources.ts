import {
  defineResource,
  defineResourceTemplate,
  type Resource,
  type ResourceTemplate,
} from "@patchbay/tool-registry";
import type { HealthMonitor } from "../health/monitor.ts";
import { routeRecord } from "../routes/record.ts";
import { findRoute, loadRoutes } from "../routes/store.ts";
import { type Services, viewOf } from "../services.ts";

const shared = { mimeType: "application/json", scopes: ["read"] };

/** Routes and their health, for a user to attach to a conversation. */
export function routeResources(services: Services, monitor: HealthMonitor): (Resource | ResourceTemplate)[] {
  const { db } = services;
  const listed = (suffix: string) => async () =>
    (await loadRoutes(db)).map(({ id, settings }) => ({
      uri: `patchbay://routes/${id}${suffix}`,
      name: settings.name + suffix,
    }));
  const complete = {
    route_id: async (typed: string) =>
      (await loadRoutes(db)).map(({ id }) => id).filter((id) => id.startsWith(typed)),
  };
  return [
    defineResource({
      ...shared,
      uri: "patchbay://routes",
      name: "routes",
      description: "Every route with its health and findings, worst first.",
      read: async ({ caller }) => JSON.stringify(await monitor.fleet(caller)),
    }),
    defineResourceTemplate({
      ...shared,
      uriTemplate: "patchbay://routes/{route_id}",
      name: "route",
      description: "A route with its sources and destinations.",
      list: listed(""),
      complete,
      async read({ route_id }, { caller }) {
        const route = await findRoute(db, route_id);
        return route && JSON.stringify(routeRecord(viewOf(services, route, caller)));
      },
    }),
    defineResourceTemplate({
      ...shared,
      uriTemplate: "patchbay://routes/{route_id}/health",
      name: "route_health",
      description: "A route's live state and findings.",
      list: listed("/health"),
      complete,
      async read({ route_id }, { caller }) {
        return (await findRoute(db, route_id)) && JSON.stringify(await monitor.route(route_id, caller));
      },
    }),
  ];
}
