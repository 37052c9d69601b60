import type { Tool } from "@patchbay/tool-registry";
import type { Services } from "../services.ts";
import { defineSrtTool } from "../tools/define-srt-tool.ts";
import { Id } from "../tools/fields.ts";
import { restartRoute, startRoute, stopRoute, switchSource } from "./control.ts";
import { routeResult } from "./tools.ts";

/** The tools that put routes on and off air. */
export function routeControlTools(services: Services): Tool[] {
  return [
    defineSrtTool({
      name: "start_route",
      toolset: "routes",
      description:
        "Open a route's sources and destinations. It does not wait for media: get_route says processing once that flows. The route comes back by itself after a gateway restart.",
      access: "operate",
      effects: { idempotent: true, network: true },
      input: { route_id: Id },
      async handler({ route_id }, context) {
        return { data: { status: await startRoute(services, route_id, context), route_id } };
      },
    }),
    defineSrtTool({
      name: "stop_route",
      toolset: "routes",
      description: "Take a route off air and close all its connections.",
      access: "operate",
      effects: { destructive: true, idempotent: true, network: true },
      input: { route_id: Id },
      async handler({ route_id }, context) {
        await stopRoute(services, route_id, context);
        return { data: { status: "stopped", route_id } };
      },
    }),
    defineSrtTool({
      name: "restart_route",
      toolset: "routes",
      description:
        "Drop all of a route's connections and open it again. Viewers notice; edits never need this.",
      access: "operate",
      effects: { destructive: true, network: true },
      input: { route_id: Id },
      async handler({ route_id }, context) {
        await restartRoute(services, route_id, context);
        return { data: { status: "restarted", route_id } };
      },
    }),
    defineSrtTool({
      name: "switch_route_source",
      toolset: "routes",
      description:
        "Put another source on air; outputs stay connected. On a stopped route it stores the choice.",
      access: "operate",
      effects: { destructive: true, idempotent: true, network: true },
      input: { route_id: Id, source_id: Id },
      async handler({ route_id, source_id }, context) {
        await switchSource(services, { routeId: route_id, sourceId: source_id }, context);
        return routeResult(services, route_id, context);
      },
    }),
  ];
}
