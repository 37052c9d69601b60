import {
  type Applied,
  type Control,
  commands,
  found,
  InvalidError,
  type RouteView,
} from "@patchbay/srt-control";
import type { Tool } from "@patchbay/tool-registry";
import { Type } from "@sinclair/typebox";
import { defineSrtTool, requestOf } from "../define/define-srt-tool.ts";
import { Id, Label, oneOf, optional } from "../define/fields.ts";
import { folded, hasTag } from "../define/names.ts";
import { PAGING, pageOf } from "../define/paging.ts";
import { pendingNotes } from "../define/pending.ts";
import { prepareRecord } from "../hydra/envelope.ts";
import { CLEAR } from "../hydra/patch.ts";
import { flatRoute, routeRecord } from "../hydra/route.ts";
import {
  newRouteMistakes,
  readNewRoute,
  tidyNewRoute,
  tidyRoute,
  unusedSource,
} from "../hydra/route-input.ts";
import { applyRoutePatch } from "../hydra/route-patch.ts";
import { NewRouteInput, RouteUpdate } from "../hydra/route-schema.ts";
import { onCurrentLists, SEEN } from "../hydra/seen-lists.ts";

const LIMITS = { usual: 50, most: 500 };
/** In a list that cannot be shown whole, one large route must not take a page to itself. */
const CROWDED = { endpoints: 50, bytesEach: 10_000 };
const STATUSES = ["stopped", "starting", "processing", "reconnecting", "restarting", "failed"] as const;

/** The route as a change left it, whatever has happened to it since. */
export const viewAfter = (control: Control, { after, routeId = "", actor }: Applied): RouteView =>
  control.viewOf(found(after.routes.get(routeId)), actor);

function thinningNotes(records: ReturnType<typeof routeRecord>[]): string[] {
  const isThinned = records.some((record) => record.destinations_total);
  return isThinned
    ? ["A route with destinations_total shows only its newest destinations. list_destinations has them all."]
    : [];
}

export function routeResult(view: RouteView, notes: string[] = []) {
  const data = routeRecord(view);
  return { data, notes: [...notes, ...thinningNotes([data])] };
}

/** The tools that create, read, update and delete routes. */
export function routeTools(control: Control): Tool[] {
  return [
    defineSrtTool({
      name: "list_routes",
      toolset: "routes",
      description: "List routes, newest first, with live status, sources and destinations.",
      access: "read",
      input: {
        page: PAGING.page,
        limit: optional(Type.Integer(), `Default ${LIMITS.usual}, or fewer to fit; at most ${LIMITS.most}.`),
        sort_by: optional(oneOf("created_at", "updated_at")),
        name: optional(Label, "Part of the name."),
        tag: optional(Label),
        status: optional(oneOf(...STATUSES)),
      },
      async handler({ sort_by = "created_at", name = "", tag, status, ...paging }, { caller }) {
        const matching = (await control.views(caller))
          .filter((view) => folded(view.route.name).includes(folded(name)) && hasTag(view.route, tag))
          .filter(({ live }) => !status || status === (live?.status ?? "stopped"));
        const time = sort_by === "created_at" ? "createdAt" : "updatedAt";
        matching.sort((a, b) => b.route[time].localeCompare(a.route[time]));
        const endpoints = matching.reduce((sum, { route }) => sum + route.endpoints.length, 0);
        const bytes = endpoints > CROWDED.endpoints && matching.length > 1 ? CROWDED.bytesEach : undefined;
        const { data, meta, told } = pageOf(matching, (view) => routeRecord(view, bytes), paging, LIMITS);
        return { data, meta, notes: [...told.notes, ...thinningNotes(data)] };
      },
    }),
    defineSrtTool({
      name: "get_route",
      toolset: "routes",
      description:
        "Get a route with its endpoints. status: stopped, starting (no media yet), processing (on air), reconnecting (media lost), restarting or failed. Every route_id also takes a route's name.",
      access: "read",
      input: { route_id: Id },
      handler: async ({ route_id }, { caller }) => routeResult(await control.view(route_id, caller)),
    }),
    defineSrtTool({
      name: "create_route",
      toolset: "routes",
      description:
        'Create a route: one source at a time to all its destinations. Then call start_route. Example: {"name":"Studio","sources":[{"url":"srt://0.0.0.0:9000?mode=listener"}],"destinations":[{"schema":"UDP","address":"10.0.0.5","port":5000}]}',
      access: "admin",
      input: { route: NewRouteInput },
      prepare: prepareRecord("route", NewRouteInput, { tidy: tidyNewRoute, mistakesIn: newRouteMistakes }),
      async handler(args, context) {
        const { route, locate, notes } = readNewRoute(args.route);
        const applied = await control.run(commands.createRoute(route), requestOf(context)).catch((error) => {
          throw error instanceof InvalidError ? new InvalidError(...error.mistakes.flatMap(locate)) : error;
        });
        return routeResult(viewAfter(control, applied), notes);
      },
    }),
    defineSrtTool({
      name: "update_route",
      toolset: "routes",
      description: "Change a route's own fields, without interrupting it. Endpoints have their own tools.",
      access: "admin",
      effects: { destructive: true, idempotent: true },
      input: { route_id: Id, route: RouteUpdate, ...CLEAR, ...SEEN },
      prepare: prepareRecord("route", RouteUpdate, { tidy: tidyRoute, mistakesIn: unusedSource }),
      async handler({ route_id, route: given, clear, seen }, context) {
        let notes: string[] = [];
        const update = commands.updateRoute(route_id, (stored) => {
          const patch = onCurrentLists(given, seen, flatRoute(stored));
          const patched = applyRoutePatch(control.viewOf(stored, context.caller), patch, clear);
          notes = patched.notes;
          return patched.settings;
        });
        const applied = await control.run(update, requestOf(context));
        return routeResult(viewAfter(control, applied), [...notes, ...pendingNotes(applied)]);
      },
    }),
    defineSrtTool({
      name: "delete_route",
      toolset: "routes",
      description: "Stop and delete a route, with its endpoints.",
      access: "admin",
      effects: { destructive: true, idempotent: true, network: true },
      input: { route_id: Id },
      async handler({ route_id }, context) {
        const applied = await control.run(commands.deleteRoute(route_id), requestOf(context));
        return { data: { deleted: true, route_id }, notes: pendingNotes(applied) };
      },
    }),
  ];
}
