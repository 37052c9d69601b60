import {
  assertNone,
  attempt,
  DIRECTIONS,
  type Direction,
  type Endpoint,
  endpointsOf,
  InvalidError,
  type Route,
  type RouteView,
} from "@patchbay/srt-control";
import { compileSchema } from "@patchbay/tool-registry";
import type { Static } from "@sinclair/typebox";
import type { RawRecord } from "../define/raw-input.ts";
import { tidyEndpoint } from "./endpoint-input.ts";
import { applyPatch } from "./endpoint-patch.ts";
import { ENDPOINT_INPUTS } from "./endpoint-schema.ts";
import { assertCurrent, readUpdate } from "./patch.ts";
import { FLAT_DEFAULTS, flatRoute, routeRecord, settingsOf } from "./route.ts";
import { RouteFields, type RouteUpdate } from "./route-schema.ts";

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
