import type { Tool, ToolContext } from "@patchbay/tool-registry";
import { Type } from "@sinclair/typebox";
import { Network } from "../interfaces/network.ts";
import { editRoute } from "../runtime/edit.ts";
import { loadView, type Services, viewOf } from "../services.ts";
import { defineSrtTool } from "../tools/define-srt-tool.ts";
import { Id, oneOf, optional } from "../tools/fields.ts";
import { changedFields } from "../tools/patch.ts";
import { tidyArgument } from "../tools/raw-input.ts";
import { tidyNewRoute, tidyRoute } from "./input.ts";
import { routeRecord } from "./record.ts";
import { createRoute, updateRoute } from "./routes.ts";
import { NewRoute, RouteUpdate } from "./schema.ts";
import { loadRoutePage, type Route, requireRoute } from "./store.ts";

const DEFAULT_LIMIT = 50;
const MAX_LIMIT = 500;

const positiveOr = (fallback: number, value: number | undefined) => (value && value > 0 ? value : fallback);

const fieldsOf = ({ settings, tags }: Route) => ({ ...settings, tags });

export async function routeResult(services: Services, routeId: string, { caller }: ToolContext) {
  return { data: routeRecord(await loadView(services, routeId, caller)) };
}

/** The tools that create, read, update and delete routes. */
export function routeTools(services: Services): Tool[] {
  const { db } = services;
  return [
    defineSrtTool({
      name: "list_routes",
      toolset: "routes",
      description: "List routes, newest first, each with its live status, sources and destinations.",
      access: "read",
      input: {
        page: optional(Type.Integer({ maximum: 1_000_000_000 }), "From 1."),
        limit: optional(Type.Integer(), `Default ${DEFAULT_LIMIT}, at most ${MAX_LIMIT}.`),
        sort_by: optional(oneOf("created_at", "updated_at")),
      },
      async handler(args, { caller }) {
        const page = positiveOr(1, args.page);
        const limit = Math.min(positiveOr(DEFAULT_LIMIT, args.limit), MAX_LIMIT);
        const { routes, total } = await loadRoutePage(db, {
          page,
          limit,
          sortBy: args.sort_by ?? "created_at",
        });
        const data = routes.map((route) => routeRecord(viewOf(services, route, caller)));
        return { data, meta: { page, limit, total } };
      },
    }),
    defineSrtTool({
      name: "get_route",
      toolset: "routes",
      description:
        "Get a route with its sources and destinations. status: stopped, starting (no media yet), processing (on air), reconnecting (media lost), restarting or failed.",
      access: "read",
      input: { route_id: Id },
      handler: ({ route_id }, context) => routeResult(services, route_id, context),
    }),
    defineSrtTool({
      name: "create_route",
      toolset: "routes",
      description:
        'Create a route, which relays one source at a time to all its destinations, unchanged. Then call start_route. Example: {"name":"Studio","sources":[{"url":"srt://0.0.0.0:9000?mode=listener"}],"destinations":[{"schema":"UDP","address":"10.0.0.5","port":5000}]}',
      access: "admin",
      input: { route: NewRoute },
      prepare: tidyArgument("route", tidyNewRoute),
      async handler({ route }, context) {
        const id = await db
          .transaction()
          .execute(async (trx) => createRoute(trx, await Network.load(trx, services), route));
        return { ...(await routeResult(services, id, context)), audit: { route_id: id } };
      },
    }),
    defineSrtTool({
      name: "update_route",
      toolset: "routes",
      description:
        "Change a route's own fields, without interrupting it. Its endpoints have their own tools.",
      access: "admin",
      effects: { destructive: true, idempotent: true },
      input: { route_id: Id, route: RouteUpdate },
      prepare: tidyArgument("route", tidyRoute),
      async handler({ route_id, route: update }, context) {
        const { caller } = context;
        const changes = await editRoute(services, context, route_id, async (trx, route) => {
          await updateRoute(trx, route, { update, caller });
          return changedFields(fieldsOf(route), fieldsOf(await requireRoute(trx, route_id)));
        });
        return { ...(await routeResult(services, route_id, context)), audit: { route: changes } };
      },
    }),
    defineSrtTool({
      name: "delete_route",
      toolset: "routes",
      description: "Stop a route and delete it, with its sources and destinations.",
      access: "admin",
      effects: { destructive: true, idempotent: true, network: true },
      input: { route_id: Id },
      async handler({ route_id }, context) {
        await editRoute(services, context, route_id, (trx) =>
          trx.deleteFrom("routes").where("id", "=", route_id).execute(),
        );
        return { data: { deleted: true, route_id } };
      },
    }),
  ];
}
