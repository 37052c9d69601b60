import {
  activeSourceId,
  ROUTE_DEFAULTS,
  type RouteSettings,
  type RouteView,
  scheduleStatus,
} from "@patchbay/srt-control";
import { DEFAULT_MERGE_WINDOW_MS } from "@patchbay/srt-engine";
import { bytesOf, RESULT_BYTES } from "@patchbay/srt-history";
import type { Static } from "@sinclair/typebox";
import { asIs, pageOf } from "../define/paging.ts";
import { endpointRecords } from "./endpoint.ts";
import { nulls, type Settings } from "./patch.ts";
import { RouteFields } from "./route-schema.ts";
import { flatSchedule, scheduleOf } from "./schedule.ts";

type FlatRoute = Settings<Static<typeof RouteFields>>;

export function flatRoute({ name, startAtBoot, failover, tags, annotations, ...route }: RouteSettings) {
  return {
    backup_probe_interval_ms: 5000,
    gstDebug: "2",
    ...(annotations?.inert as FlatRoute),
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
