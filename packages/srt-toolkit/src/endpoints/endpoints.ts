import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { ToolError } from "@patchbay/tool-registry";
import { MAX_DESTINATIONS, MAX_SOURCES } from "../routes/schema.ts";
import { endpointsOf, type Route, saveRouteState } from "../routes/store.ts";
import type { Database } from "../storage/tables.ts";
import { stamp } from "../time.ts";
import { FieldError, TAKEN } from "../tools/errors.ts";
import { applyPatch } from "./apply-patch.ts";
import { type Endpoint, type EndpointKind, type EndpointPatch, isEnabled } from "./schema.ts";
import { saveEndpoint } from "./store.ts";

const LIMITS = { source: MAX_SOURCES, destination: MAX_DESTINATIONS };

function assertPositionFree(siblings: Endpoint[], position: number): void {
  if (siblings.every((sibling) => sibling.position !== position)) return;
  // HydraSRT reports a taken position under route_id.
  throw new FieldError(
    "route_id",
    TAKEN,
    `position ${position} is in use; leave it out, or use reorder_sources`,
  );
}

/** A new endpoint, not yet saved, beside the others of its kind. */
export function newEndpoint(
  { routeId, kind, siblings }: { routeId: string; kind: EndpointKind; siblings: Endpoint[] },
  patch: EndpointPatch,
): Endpoint {
  if (siblings.length >= LIMITS[kind])
    throw new ToolError(`A route can have at most ${LIMITS[kind]} ${kind}s`);
  const settings = applyPatch(kind, {}, patch);
  const position = patch.position ?? Math.max(-1, ...siblings.map((sibling) => sibling.position)) + 1;
  assertPositionFree(siblings, position);
  const now = stamp();
  return {
    id: randomUUID(),
    routeId,
    kind,
    position,
    settings,
    lockVersion: 1,
    createdAt: now,
    updatedAt: now,
  };
}

/** The endpoint after a partial update, not yet saved. It is the same object if nothing changes. */
export function patchedEndpoint(route: Route, endpoint: Endpoint, patch: EndpointPatch): Endpoint {
  const settings = applyPatch(endpoint.kind, endpoint.settings, patch);
  const position = patch.position ?? endpoint.position;
  if (position !== endpoint.position) assertPositionFree(endpointsOf(route, endpoint.kind), position);
  else if (isDeepStrictEqual(settings, endpoint.settings)) return endpoint;
  return edited({ ...endpoint, settings, position });
}

function edited(endpoint: Endpoint): Endpoint {
  return { ...endpoint, lockVersion: endpoint.lockVersion + 1, updatedAt: stamp() };
}

export async function updateEndpoint(db: Database, route: Route, endpoint: Endpoint): Promise<void> {
  await saveEndpoint(db, endpoint);
  if (!isEnabled(endpoint) && route.state.active_source_id === endpoint.id) {
    await saveRouteState(db, route.id, { active_source_id: null });
  }
}

export async function deleteEndpoint(db: Database, route: Route, { id }: Endpoint): Promise<void> {
  if (route.state.active_source_id === id) throw new ToolError("Active source cannot be deleted");
  await db.deleteFrom("endpoints").where("id", "=", id).execute();
}

export async function reorderSources(db: Database, route: Route, ids: string[]): Promise<void> {
  const sources = endpointsOf(route, "source");
  const isSameSet =
    ids.length > 0 && ids.length === sources.length && sources.every(({ id }) => ids.includes(id));
  if (!isSameSet) throw new ToolError("Invalid source order");
  const moved = sources.filter(({ id, position }) => ids.indexOf(id) !== position);
  // Out of the way first: no two may share a position, even for a moment.
  for (const source of moved) await saveEndpoint(db, { ...source, position: -1 - source.position });
  for (const source of moved) await saveEndpoint(db, edited({ ...source, position: ids.indexOf(source.id) }));
}
