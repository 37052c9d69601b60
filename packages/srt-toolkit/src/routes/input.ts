import { tidyEndpoint } from "../endpoints/input.ts";
import { FieldError, within } from "../tools/errors.ts";
import { type RawRecord, tidyEach, without } from "../tools/raw-input.ts";

const SERVER_SET = [
  "id",
  "route_id",
  "created_at",
  "updated_at",
  "status",
  "schema_status",
  "active_source_id",
  "last_switch_reason",
  "last_switch_at",
  "started_at",
  "stopped_at",
];

/** Drops what the server sets, so that a route that was read can be written back. */
export function tidyRoute({ gst_debug, source, ...route }: RawRecord): RawRecord {
  // HydraSRT stores this and never uses it, which would leave a route without its input.
  if (source && Object.keys(source).length > 0)
    throw new FieldError("source", "is not used; give a list as sources");
  const gstDebug = route.gstDebug ?? gst_debug;
  return without(gstDebug === undefined ? route : { ...route, gstDebug }, SERVER_SET);
}

export function tidyNewRoute(raw: RawRecord): RawRecord {
  const route = tidyRoute(raw);
  for (const list of ["sources", "destinations"]) {
    if (!route[list]) continue;
    route[list] = tidyEach(route[list], (endpoint, index) =>
      within(`${list}.${index}`, () => tidyEndpoint(endpoint)),
    );
  }
  return route;
}
