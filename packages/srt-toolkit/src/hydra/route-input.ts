import { randomUUID } from "node:crypto";
import {
  assertNone,
  attempt,
  DIRECTIONS,
  type Direction,
  InvalidError,
  type Mistake,
  type NewEndpoint,
  type NewRoute,
  routeMistakes,
} from "@patchbay/srt-control";
import type { Static } from "@sinclair/typebox";
import { blanksAsNull, type RawRecord, tidyEach, without } from "../define/raw-input.ts";
import { tidyEndpoint, valueMistakes } from "./endpoint-input.ts";
import { applyPatch } from "./endpoint-patch.ts";
import { isMoved } from "./moved.ts";
import { withoutNulls } from "./patch.ts";
import { settingsOf } from "./route.ts";
import type { NewRouteInput } from "./route-schema.ts";
import { tidySchedule } from "./schedule.ts";

const SERVER_SET =
  "id route_id created_at status schema_status active_source_id last_switch_reason last_switch_at started_at stopped_at destinations_total placed_on schedule_status".split(
    " ",
  );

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
