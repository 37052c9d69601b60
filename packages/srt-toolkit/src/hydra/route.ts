import { randomUUID } from "node:crypto";
import {
  activeSourceId,
  assertNone,
  attempt,
  DIRECTIONS,
  type Direction,
  type Endpoint,
  endpointsOf,
  InvalidError,
  type Mistake,
  type NewEndpoint,
  type NewRoute,
  ROUTE_DEFAULTS,
  type Route,
  type RouteSettings,
  type RouteView,
  routeMistakes,
  scheduleStatus,
} from "@patchbay/srt-control";
import { DEFAULT_MERGE_WINDOW_MS } from "@patchbay/srt-engine";
import { bytesOf, RESULT_BYTES } from "@patchbay/srt-history";
import { compileSchema } from "@patchbay/tool-registry";
import type { Static } from "@sinclair/typebox";
import { asIs, pageOf } from "../define/paging.ts";
import { blanksAsNull, type RawRecord, tidyEach, without } from "../define/raw-input.ts";
import { endpointRecords } from "./endpoint.ts";
import { tidyEndpoint, valueMistakes } from "./endpoint-input.ts";
import { applyPatch } from "./endpoint-patch.ts";
import { ENDPOINT_INPUTS } from "./endpoint-schema.ts";
import { isMoved } from "./moved.ts";
import { assertCurrent, nulls, readUpdate, type Settings, withoutNulls } from "./patch.ts";
import { type NewRouteInput, RouteFields, type RouteUpdate } from "./route-schema.ts";
import { flatSchedule, scheduleOf, tidySchedule } from "./schedule.ts";

type FlatRoute = Settings<Static<typeof RouteFields>>;

const SERVER_SET =
  "id route_id created_at status schema_status active_source_id last_switch_reason last_switch_at started_at stopped_at destinations_total placed_on schedule_status".split(
    " ",
  );

export function flatRoute({ name, startAtBoot, failover, tags, annotations, ...route }: RouteSettings) {
  return {
    ...{ backup_probe_interval_ms: 5000, gstDebug: "2", ...(annotations?.inert as FlatRoute) },
    name,
    enabled: startAtBoot,
    protected: route.protected,
    backup_mode: failover.mode,
    backup_switch_after_ms: failover.switchAfterMs,
    backup_cooldown_ms: failover.cooldownMs,
    backup_primary_stable_ms: failover.primaryStableMs,
    backup_merge_window_ms: failover.mergeWindowMs ?? DEFAULT_MERGE_WINDOW_MS,
    splice: route.splice ?? "auto",
    slate: route.slate ?? "off",
    watch_picture: route.watchPicture ?? false,
    nodes: route.nodes ?? [],
    ...(route.schedule && { schedule: flatSchedule(route.schedule) }),
    tags,
  };
}

export const FLAT_DEFAULTS = flatRoute({ ...ROUTE_DEFAULTS, name: "" });

/** Nodes are named as hosts are, in any case. */
const tidyNodes = (names: string[]) => [
  ...new Set(names.flatMap((name) => name.toLowerCase().match(/[^\s,]+/g) ?? [])),
];

export function settingsOf(given: FlatRoute, stored?: RouteSettings): RouteSettings {
  const {
    name,
    enabled,
    protected: isProtected,
    tags,
    nodes,
    schedule,
    splice,
    slate,
    watch_picture: watchPicture,
    backup_mode: mode,
    ...flat
  } = { ...FLAT_DEFAULTS, ...given };
  const {
    backup_switch_after_ms: switchAfterMs,
    backup_cooldown_ms: cooldownMs,
    backup_primary_stable_ms: primaryStableMs,
    backup_merge_window_ms: mergeWindowMs,
    ...inert
  } = flat;
  const hasWindow = mode === "merge" || mergeWindowMs !== DEFAULT_MERGE_WINDOW_MS;
  const failover = { mode, switchAfterMs, cooldownMs, primaryStableMs, ...(hasWindow && { mergeWindowMs }) };
  return {
    name: name.trim(),
    startAtBoot: enabled,
    protected: isProtected,
    failover,
    splice,
    slate,
    watchPicture,
    tags,
    nodes: nodes.length > 0 ? tidyNodes(nodes) : undefined,
    schedule: schedule && scheduleOf(schedule, stored?.schedule),
    annotations: { inert },
  };
}

/** A route as the tools return it. One with more destinations than fit has the newest, and `destinations_total`. */
export function routeRecord(view: RouteView, bytes = RESULT_BYTES) {
  const { route, live } = view;
  const status = live?.status ?? "stopped";
  const sources = endpointRecords("source", view);
  const all = endpointRecords("destination", view);
  const { data: destinations } = pageOf(all, asIs, {}, { bytes: bytes - bytesOf(sources) });
  const { nodes, schedule, ...flat } = { ...nulls(RouteFields.properties), ...flatRoute(route) };
  return {
    id: route.id,
    ...flat,
    status,
    schema_status: status,
    active_source_id: activeSourceId(view),
    last_switch_reason: route.choice.reason,
    last_switch_at: route.choice.at,
    started_at: route.wanted.startedAt,
    stopped_at: route.wanted.stoppedAt,
    ...((view.node !== undefined || nodes.length > 0) && { nodes }),
    ...(schedule && { schedule, schedule_status: scheduleStatus(view) }),
    ...(view.node !== undefined && { placed_on: view.node }),
    source: null,
    sources,
    destinations,
    ...(destinations.length < all.length && { destinations_total: all.length }),
    created_at: route.createdAt,
    updated_at: route.updatedAt,
  };
}

/** Drops what the server sets, so that a route that was read can be written back. */
export function tidyRoute({ gst_debug, ...route }: RawRecord): RawRecord {
  if (route.schedule) route.schedule = tidySchedule(route.schedule);
  const gstDebug = route.gstDebug ?? gst_debug;
  const unused = Object.keys(route.source || {}).length > 0 ? [] : ["source"];
  return blanksAsNull(
    without(gstDebug === undefined ? route : { ...route, gstDebug }, [...SERVER_SET, ...unused]),
  );
}

export function tidyNewRoute({ updated_at: _, ...raw }: RawRecord): RawRecord {
  const route = tidyRoute(raw);
  // Routes from before HydraSRT had several sources still carry their first one here, unused.
  if (Array.isArray(route.sources) && route.sources.some((one) => isMoved(Object(one)))) delete route.source;
  for (const direction of DIRECTIONS) {
    const list = `${direction}s`;
    if (route[list]) route[list] = tidyEach(route[list], (one) => tidyEndpoint(one, { direction }));
  }
  return route;
}

const under = (path: string, mistakes: Mistake[]) =>
  mistakes.map((one) => ({ ...one, field: `${path}.${one.field}` }));

/** HydraSRT stores `source` and never uses it, which would leave a route without its input. */
export const unusedSource = ({ source }: RawRecord): Mistake[] =>
  source ? [{ field: "source", message: "is not used; give a list as sources" }] : [];

export function newRouteMistakes(route: RawRecord): Mistake[] {
  const nested = DIRECTIONS.flatMap((direction) =>
    [route[`${direction}s`]]
      .flat()
      .flatMap((one, index) => under(`${direction}s.${index}`, valueMistakes(direction, Object(one)))),
  );
  const unnamed = route.name ? [] : routeMistakes({ name: "" });
  return [...unnamed, ...unusedSource(route), ...nested];
}

/** A new route, and the function that says of a later mistake which of its endpoints is meant. */
export function readNewRoute({ sources, destinations, ...fields }: Static<typeof NewRouteInput>) {
  const settings = settingsOf(withoutNulls(fields));
  const mistakes = routeMistakes(settings);
  const notes: string[] = [];
  const paths = new Map<string | undefined, string>();
  const read = (direction: Direction, patches: typeof sources | typeof destinations) =>
    (patches ?? []).flatMap((patch, index): NewEndpoint[] => {
      const [id, path] = [randomUUID(), `${direction}s.${index}`];
      paths.set(id, path);
      const patched = attempt(() => applyPatch(direction, { patch }));
      if (patched instanceof InvalidError) mistakes.push(...under(path, patched.mistakes));
      else notes.push(...patched.notes);
      return patched instanceof InvalidError ? [] : [{ ...patched.settings, position: patched.position, id }];
    });
  const route: NewRoute = {
    ...settings,
    sources: read("source", sources),
    destinations: read("destination", destinations),
  };
  assertNone(mistakes);
  const locate = (one: Mistake) => (one.endpointId ? under(String(paths.get(one.endpointId)), [one]) : [one]);
  return { route, locate, notes: [...new Set(notes)] };
}

export function applyRoutePatch(view: RouteView, update: Static<typeof RouteUpdate>, clear?: string[]) {
  const { route } = view;
  const { sources: _, destinations: __, updated_at, ...patch } = update;
  assertCurrent("updated_at", updated_at, route.updatedAt);
  const isThinned = "destinations_total" in routeRecord(view);
  assertNone(
    DIRECTIONS.flatMap((direction) => {
      const given = update[`${direction}s`];
      if (!given || isAsRead(route, direction, given, isThinned && direction === "destination")) return [];
      const tools = `create_${direction}, update_${direction} or delete_${direction}`;
      return [{ field: `${direction}s`, message: `cannot be changed by update_route; use ${tools}` }];
    }),
  );
  const known = RouteFields.properties;
  const { merged, notes } = readUpdate({
    patch,
    clear,
    known,
    stored: flatRoute(route),
    defaults: FLAT_DEFAULTS,
  });
  return { settings: settingsOf(merged, route), notes };
}

const CHECKS = {
  source: compileSchema(ENDPOINT_INPUTS.source),
  destination: compileSchema(ENDPOINT_INPUTS.destination),
};

function isAsRead(route: Route, direction: Direction, given: RawRecord[], isThinned: boolean): boolean {
  const stored = new Map<unknown, Endpoint>(
    endpointsOf(route, direction).map((endpoint) => [endpoint.id, endpoint]),
  );
  const isRepeated = (record: RawRecord) => {
    const [endpoint, checked] = [stored.get(record.id), CHECKS[direction](tidyEndpoint(record))];
    if (endpoint) assertCurrent("lock_version", record.lock_version, endpoint.version);
    const patched =
      endpoint &&
      checked.ok &&
      attempt(() => applyPatch(direction, { patch: checked.value, stored: endpoint }));
    if (!patched || patched instanceof InvalidError) return false;
    return patched.settings === endpoint && (patched.position ?? endpoint.position) === endpoint.position;
  };
  const count = new Set(given.map(({ id }) => id)).size;
  return count === given.length && (isThinned ? count > 0 : count === stored.size) && given.every(isRepeated);
}
