import {
  type Applied,
  assertNone,
  type Control,
  ControlError,
  commands,
  type Draft,
  type Edit,
  endpointLabel,
  groupBy,
  InvalidError,
  liveEndpoint,
  type Request,
  type Route,
  type RouteView,
} from "@patchbay/srt-control";
import { folded, hasTag, noSuchTag } from "../define/names.ts";

const ACTIONS = {
  start: { command: commands.startRoute, done: "started" },
  stop: { command: commands.stopRoute, done: "stopped" },
  restart: { command: commands.restartRoute, done: "restarted" },
} as const;

/** Each costs the checks once more. */
const MOST_REFUSED = 25;

export interface ControlArguments {
  action: keyof typeof ACTIONS;
  tag?: string | undefined;
  route_ids?: string[] | undefined;
  dry_run?: boolean | undefined;
}

export interface RouteResult {
  name: string;
  result: (typeof ACTIONS)[keyof typeof ACTIONS]["done"] | "unchanged" | "skipped";
  reason?: string;
  /** What could not be opened, and is being retried. */
  problem?: string;
}

function chosen({ routes }: Draft, { tag, route_ids = [] }: ControlArguments): Route[] {
  const all = [...routes.values()];
  if (Boolean(tag) === route_ids.length > 0)
    throw new InvalidError({ field: "tag", message: "or route_ids must be given, and not both" });
  if (tag) {
    const tagged = all.filter((route) => hasTag(route, tag));
    if (tagged.length === 0) throw noSuchTag(tag);
    return tagged;
  }
  const indexes = [groupBy(all, ({ id }) => id), groupBy(all, ({ name }) => name)];
  const loosely = groupBy(all, ({ name }) => folded(name));
  const found = route_ids.map(
    (given) =>
      indexes.map((index) => index.get(given.trim())).find(Boolean) ?? loosely.get(folded(given)) ?? [],
  );
  assertNone(
    found.flatMap(({ length }, index) => {
      const message = length === 0 ? "is no route's id or name" : "is the name of several routes; give an id";
      return length === 1 ? [] : { field: `route_ids.${index}`, message };
    }),
  );
  return [...new Set(found.flat())];
}

function problemOf({ route, live }: RouteView): string | undefined {
  const failed = route.endpoints.find(
    ({ id, enabled }) => enabled && (liveEndpoint(live, id)?.state ?? "failed") === "failed",
  );
  if (!failed || !route.wanted.running) return undefined;
  if (!live) return "It is not open yet. The gateway keeps trying.";
  const why = liveEndpoint(live, failed.id)?.problem?.message ?? "See get_route_health.";
  return `Its ${endpointLabel(failed)} could not be opened. ${why} The gateway keeps trying.`;
}

/**
 * Starts, stops or restarts routes in one change. One that is protected or cannot start is skipped, since one route's
 * trouble must not keep the others off air.
 */
export async function controlRoutes(
  control: Pick<Control, "run" | "views">,
  args: ControlArguments,
  request: Request,
): Promise<Pick<Applied, "interruptions" | "pending"> & { routes: RouteResult[] }> {
  const { action, dry_run: dryRun = false } = args;
  const { command, done } = ACTIONS[action];
  const refused = new Map<string, string>();
  let results = new Map<string, RouteResult>();

  function act(route: Route, draft: Draft, parts: Edit[]): Omit<RouteResult, "name"> {
    const { running } = route.wanted;
    if (action === "restart" && !running) return { result: "unchanged", reason: "It is stopped." };
    if (action !== "start" && running && route.protected)
      return { result: "skipped", reason: "It is protected. Only a person can clear that." };
    if (refused.has(route.id)) return { result: "skipped", reason: refused.get(route.id) };
    try {
      // Also for a route that is started already, which then tries again what it could not open.
      parts.push(command(route.id)(draft));
    } catch (error) {
      if (error instanceof ControlError) return { result: "skipped", reason: error.message };
      throw error;
    }
    const wasSo = action !== "restart" && running === (action === "start");
    return wasSo ? { result: "unchanged", reason: `It was ${done} already.` } : { result: done };
  }
  const many = commands.inParts("control_routes", (draft) => {
    const parts: Edit[] = [];
    results = new Map(
      chosen(draft, args).map((route) => [route.id, { name: route.name, ...act(route, draft, parts) }]),
    );
    return { parts };
  });
  async function run(): Promise<Applied> {
    try {
      return await control.run(many, { ...request, dryRun });
    } catch (error) {
      if (!(error instanceof ControlError) || !error.routeId || refused.has(error.routeId)) throw error;
      if (refused.size === MOST_REFUSED) {
        const first = `${JSON.stringify(results.get(error.routeId)?.name)}: ${error.message}`;
        throw new ControlError(
          error.code,
          `More than ${MOST_REFUSED} routes cannot ${action}, so nothing was changed. One is ${first}`,
        );
      }
      refused.set(error.routeId, error.message);
      return run();
    }
  }

  const { interruptions, pending } = await run();
  for (const view of action === "stop" || dryRun || pending.length === 0
    ? []
    : await control.views(request.actor)) {
    const [result, problem] = [results.get(view.route.id), problemOf(view)];
    if (result && problem && result.result !== "skipped") result.problem = problem;
  }
  return { routes: [...results.values()], interruptions, pending };
}
