import { type Control, describeInterruptions } from "@patchbay/srt-control";
import type { Tool } from "@patchbay/tool-registry";
import { Type } from "@sinclair/typebox";
import { defineSrtTool, requestOf } from "../define/define-srt-tool.ts";
import { Id, Label, oneOf, optional } from "../define/fields.ts";
import { type RawRecord, tidy } from "../define/raw-input.ts";
import { applyRoutes, MOST_LISTED, type Runner } from "./apply.ts";
import { cloneRoute } from "./clone.ts";
import { controlRoutes } from "./control-routes.ts";
import { DENSE_BYTES, firstThatFit, fitted } from "./fit.ts";

/** Its fields are create_route's, and are checked one route at a time, so that every mistake is told with its path. */
const AnyRoute = Type.Unsafe<RawRecord>(Type.Object({}));
const DRY_RUN = optional(Type.Boolean(), "Check it and show the outcome; change nothing.");
const PORTS = optional(Label, "Range to pick from (9000-19999).");

const PRUNE_WORDS = new Map([
  ["true", "all"],
  ["routes", "all"],
  ["false", undefined],
]);

function tidyApply({ prune, ports, routes, ...args }: RawRecord): RawRecord {
  const word = String(prune).trim().toLowerCase();
  const named = (route: unknown) =>
    typeof route === "string" && !route.trim().startsWith("{") ? { name: route } : route;
  const tidied = {
    routes: Array.isArray(routes) ? routes.map(named) : routes,
    prune: PRUNE_WORDS.has(word) ? PRUNE_WORDS.get(word) : prune,
    ports: typeof ports === "number" ? String(ports) : ports,
  };
  return {
    ...args,
    ...Object.fromEntries(Object.entries(tidied).filter(([, value]) => value !== undefined)),
  };
}

/** It needs no running gateway. */
export function applyTool(runner: Runner): Tool {
  return defineSrtTool({
    name: "apply_routes",
    toolset: "bulk",
    description:
      'Create or change many routes, all or none. Routes match by name; endpoints by name, else address, else order. What is left out stays; a record\'s clear list resets fields. "auto" as localport, passphrase, streamid or RTMP path is generated once, then kept. localport "shared" is one free port for all, with a streamid each. Example: {"tag":"final","defaults":{"sources":[{"name":"Main","url":"srt://0.0.0.0:shared?passphrase=auto"}]},"routes":[{"name":"Cam 1"},{"name":"Cam 2"}]}. Then control_routes and get_connect_info by tag.',
    access: "admin",
    effects: { destructive: true, idempotent: true, network: true },
    input: {
      routes: Type.Array(AnyRoute, {
        description: `Each as for create_route. At most ${MOST_LISTED.routes}.`,
      }),
      defaults: optional(AnyRoute, "Fields and endpoint lists for each route that gives none."),
      tag: optional(Label, "Each route gets it. Routes without it are never changed or pruned."),
      replace: optional(Type.Boolean(), "Reset fields that are left out, secrets too."),
      prune: optional(
        oneOf("endpoints", "all"),
        "Delete the listed routes' unlisted endpoints. all: also every unlisted route; do a dry run first.",
      ),
      start: optional(Type.Boolean(), "Start the routes that it creates."),
      ports: PORTS,
      dry_run: DRY_RUN,
      full: optional(Type.Boolean(), "For programs: never shorten the result."),
    },
    prepare: (args) => tidy(args, tidyApply),
    async handler({ full, ...args }, context) {
      const result = await applyRoutes(runner, args, requestOf(context));
      return full ? result : fitted(result);
    },
  });
}

/** The tools that work on many routes at once. */
export function bulkTools(control: Control): Tool[] {
  return [
    applyTool(control),
    defineSrtTool({
      name: "clone_route",
      toolset: "bulk",
      description:
        "Copy a route, stopped. Listeners get new ports or stream ids, and new secrets. Endpoints that would dial or send to the original's far ends are disabled.",
      access: "admin",
      input: {
        route_id: Id,
        name: Type.String({ minLength: 1, maxLength: 255, description: "The copy's." }),
        route: optional(AnyRoute, "What differs, as for apply_routes."),
        ports: PORTS,
        dry_run: DRY_RUN,
      },
      async handler(args, context) {
        const {
          action: _,
          changes = [],
          notes = [],
          ...route
        } = await cloneRoute(control, args, requestOf(context));
        const [shown, said] = [firstThatFit(changes, DENSE_BYTES / 2), firstThatFit(notes, DENSE_BYTES / 3)];
        const isCut = shown.length < changes.length || said.length < notes.length;
        return {
          data: { dry_run: args.dry_run ?? false, ...route, changes: shown },
          notes: isCut
            ? [...said, "Shortened to fit. list_destinations shows them all, and which are disabled."]
            : said,
        };
      },
    }),
    defineSrtTool({
      name: "control_routes",
      toolset: "bulk",
      description:
        "Start, stop or restart the routes of a tag, or those named, with one question. It skips protected ones and says what happened to each. restart leaves stopped ones stopped.",
      access: "operate",
      effects: { destructive: true, network: true },
      input: {
        action: oneOf("start", "stop", "restart"),
        tag: optional(Label),
        route_ids: optional(Type.Array(Id, { maxItems: MOST_LISTED.routes }), "Ids or names, instead."),
        dry_run: DRY_RUN,
      },
      async handler(args, context) {
        const { routes, interruptions, pending } = await controlRoutes(control, args, requestOf(context));
        const counts: Record<string, number> = {};
        for (const { result } of routes) counts[result] = (counts[result] ?? 0) + 1;
        const isTroubled = ({ result, problem }: (typeof routes)[number]) =>
          Number(result === "skipped" || Boolean(problem));
        const shown = firstThatFit(
          routes.toSorted((a, b) => isTroubled(b) - isTroubled(a)),
          DENSE_BYTES * 0.7,
        );
        const told = firstThatFit(describeInterruptions(interruptions), DENSE_BYTES / 5);
        const cut = `Shortened to fit: it shows ${shown.length} of ${routes.length} routes, those with trouble first.`;
        return {
          data: {
            dry_run: args.dry_run ?? false,
            counts,
            routes: shown,
            ...(args.dry_run && { interruptions: told }),
          },
          notes: [...pending, ...(shown.length < routes.length ? [cut] : [])],
        };
      },
    }),
  ];
}
