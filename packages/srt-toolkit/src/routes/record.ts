import { endpointRecord, type RouteView } from "../endpoints/record.ts";
import { type EndpointKind, isEnabled } from "../endpoints/schema.ts";
import { nulls } from "../tools/patch.ts";
import { RouteFields } from "./schema.ts";
import { endpointsOf } from "./store.ts";

const UNSET = nulls(RouteFields.properties);

/** The source that is on air or, for a stopped route, the one that it would start on. */
export function activeSourceId({ route, live }: Omit<RouteView, "caller">): string | null {
  const sources = endpointsOf(route, "source");
  const primary = sources.find(isEnabled) ?? sources[0];
  return live?.activeSourceId ?? route.state.active_source_id ?? primary?.id ?? null;
}

/** Sources by position; destinations newest first. */
export function endpointRecords(kind: EndpointKind, view: RouteView) {
  const endpoints = endpointsOf(view.route, kind);
  if (kind === "destination") endpoints.sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  return endpoints.map((endpoint) => endpointRecord(endpoint, view));
}

/** A route as the tools return it. */
export function routeRecord(view: RouteView) {
  const { route, live } = view;
  const { running: _, ...state } = route.state;
  const status = live?.status ?? "stopped";
  return {
    id: route.id,
    ...UNSET,
    ...route.settings,
    status,
    schema_status: status,
    ...state,
    active_source_id: activeSourceId(view),
    tags: route.tags,
    source: null,
    sources: endpointRecords("source", view),
    destinations: endpointRecords("destination", view),
    created_at: route.createdAt,
    updated_at: route.updatedAt,
  };
}
