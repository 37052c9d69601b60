import { randomUUID } from "node:crypto";
import { type Caller, compileSchema, ToolError } from "@patchbay/tool-registry";
import type { Static } from "@sinclair/typebox";
import { newEndpoint, patchedEndpoint } from "../endpoints/endpoints.ts";
import { tidyEndpoint } from "../endpoints/input.ts";
import { DestinationInput, type Endpoint, type EndpointKind, SourceInput } from "../endpoints/schema.ts";
import { saveEndpoint } from "../endpoints/store.ts";
import type { Network } from "../interfaces/network.ts";
import type { Database } from "../storage/tables.ts";
import { setRouteTags } from "../tags/tags.ts";
import { stamp } from "../time.ts";
import { BLANK, FieldError, within } from "../tools/errors.ts";
import { merge } from "../tools/patch.ts";
import type { RawRecord } from "../tools/raw-input.ts";
import { hasAccess } from "../tools/scopes.ts";
import { checkTopology } from "../topology/check.ts";
import {
  type NewRoute,
  ROUTE_DEFAULTS,
  type RouteFields,
  type RouteSettings,
  type RouteUpdate,
} from "./schema.ts";
import { type CompleteSettings, endpointsOf, type Route } from "./store.ts";

const KINDS = ["source", "destination"] as const;
const CHECKS = { source: compileSchema(SourceInput), destination: compileSchema(DestinationInput) };

/** Defaults are stored, so that a later version's defaults change no running route. */
function settingsAfter(stored: RouteSettings, patch: Static<typeof RouteFields>): CompleteSettings {
  const merged = merge(stored, patch);
  const name = merged.name?.trim();
  if (!name) throw new FieldError("name", BLANK);
  return { ...ROUTE_DEFAULTS, ...merged, name };
}

/** Stores a route with its endpoints, and returns its id. Call it inside a transaction. */
export async function createRoute(
  db: Database,
  network: Network,
  input: Static<typeof NewRoute>,
): Promise<string> {
  const { tags, sources: _, destinations: __, ...fields } = input;
  const id = randomUUID();
  const now = stamp();
  const settings = JSON.stringify(settingsAfter({}, fields));
  await db.insertInto("routes").values({ id, settings, created_at: now, updated_at: now }).execute();
  await setRouteTags(db, id, tags ?? []);

  const paths = new Map<string, string>();
  const endpoints = KINDS.flatMap((kind) => {
    const siblings: Endpoint[] = [];
    for (const [index, patch] of (input[`${kind}s`] ?? []).entries()) {
      const path = `${kind}s.${index}`;
      const endpoint = within(path, () => newEndpoint({ routeId: id, kind, siblings }, patch));
      siblings.push(endpoint);
      paths.set(endpoint.id, path);
    }
    return siblings;
  });
  for (const endpoint of endpoints) await saveEndpoint(db, endpoint);
  await checkTopology(db, network, endpoints, paths);
  return id;
}

export async function updateRoute(
  db: Database,
  route: Route,
  { update, caller }: { update: Static<typeof RouteUpdate>; caller: Caller | undefined },
): Promise<void> {
  const { tags, sources: _, destinations: __, ...fields } = update;
  for (const kind of KINDS) {
    const given = update[`${kind}s`];
    if (!given || isUnchanged(route, kind, given)) continue;
    const tools = `create_${kind}, update_${kind} or delete_${kind}`;
    throw new FieldError(`${kind}s`, `cannot be changed by update_route; use ${tools}`);
  }
  const settings = settingsAfter(route.settings, fields);
  if (route.settings.protected && !settings.protected && !hasAccess(caller, "person")) {
    throw new ToolError(
      "Only a person can clear a route's protection, in the console or with patchbay-srt unprotect.",
      {
        code: "protected",
      },
    );
  }
  await saveSettings(db, route.id, settings);
  if (tags !== undefined) await setRouteTags(db, route.id, tags ?? []);
}

export async function saveSettings(db: Database, id: string, settings: CompleteSettings): Promise<void> {
  const row = { settings: JSON.stringify(settings), updated_at: stamp() };
  await db.updateTable("routes").set(row).where("id", "=", id).execute();
}

function isUnchanged(route: Route, kind: EndpointKind, given: RawRecord[]): boolean {
  const stored = endpointsOf(route, kind);
  const isRepeated = (endpoint: Endpoint) => {
    const record = given.find(({ id }) => id === endpoint.id);
    if (!record) return false;
    const patch = CHECKS[kind](tidyEndpoint(record));
    return patch.ok && patchedEndpoint(route, endpoint, patch.value) === endpoint;
  };
  return given.length === stored.length && stored.every(isRepeated);
}
