import type { Endpoint, EndpointKind } from "../endpoints/schema.ts";
import { loadEndpoints, loadSourceStates, type SourceState } from "../endpoints/store.ts";
import type { Database, Tables } from "../storage/tables.ts";
import { found } from "../tools/errors.ts";
import type { ROUTE_DEFAULTS, RouteSettings } from "./schema.ts";

export type RouteState = Omit<Tables["route_states"], "route_id">;

export type CompleteSettings = RouteSettings &
  Required<Pick<RouteSettings, "name" | keyof typeof ROUTE_DEFAULTS>>;

/** Everything that is stored about a route. */
export interface Route {
  id: string;
  settings: CompleteSettings;
  createdAt: string;
  updatedAt: string;
  tags: string[];
  /** By position. */
  endpoints: Endpoint[];
  state: RouteState;
  sourceStates: Map<string, SourceState>;
}

const NEVER_STARTED: RouteState = {
  running: 0,
  active_source_id: null,
  last_switch_reason: null,
  last_switch_at: null,
  started_at: null,
  stopped_at: null,
};

export function endpointsOf({ endpoints }: Route, kind: EndpointKind): Endpoint[] {
  return endpoints.filter((endpoint) => endpoint.kind === kind);
}

/** Fails as "Not found" for an id of the other kind or of another route too. */
export function requireEndpoint(route: Route, kind: EndpointKind, id: string): Endpoint {
  return found(endpointsOf(route, kind).find((endpoint) => endpoint.id === id));
}

async function withParts(db: Database, rows: Tables["routes"][]): Promise<Route[]> {
  if (rows.length === 0) return [];
  const ids = rows.map((row) => row.id);
  const sourceStates = await loadSourceStates(db, ids);
  const routes = new Map<string, Route>();
  for (const { id, settings, created_at: createdAt, updated_at: updatedAt } of rows) {
    const parts = { tags: [], endpoints: [], state: NEVER_STARTED, sourceStates };
    routes.set(id, { id, settings: JSON.parse(settings), createdAt, updatedAt, ...parts });
  }
  for (const endpoint of await loadEndpoints(db, ids)) routes.get(endpoint.routeId)?.endpoints.push(endpoint);

  const tags = db.selectFrom("route_tags").innerJoin("tags", "id", "tag_id").where("route_id", "in", ids);
  for (const { route_id, name } of await tags.select(["route_id", "name"]).orderBy("name").execute()) {
    routes.get(route_id)?.tags.push(name);
  }
  const states = db.selectFrom("route_states").selectAll().where("route_id", "in", ids);
  for (const { route_id, ...state } of await states.execute()) {
    const route = routes.get(route_id);
    if (route) route.state = state;
  }
  return [...routes.values()];
}

export async function findRoute(db: Database, id: string): Promise<Route | undefined> {
  const [route] = await withParts(
    db,
    await db.selectFrom("routes").selectAll().where("id", "=", id).execute(),
  );
  return route;
}

export async function requireRoute(db: Database, id: string): Promise<Route> {
  return found(await findRoute(db, id));
}

/** Every route, oldest first. */
export async function loadRoutes(db: Database): Promise<Route[]> {
  return withParts(db, await db.selectFrom("routes").selectAll().orderBy("created_at").execute());
}

interface Page {
  page: number;
  limit: number;
  sortBy: "created_at" | "updated_at";
}

export async function loadRoutePage(db: Database, { page, limit, sortBy }: Page) {
  const newestFirst = db.selectFrom("routes").selectAll().orderBy(sortBy, "desc").orderBy("id");
  const rows = await newestFirst
    .limit(limit)
    .offset((page - 1) * limit)
    .execute();
  const count = await db.selectFrom("routes").select(db.fn.countAll().as("total")).executeTakeFirstOrThrow();
  return { routes: await withParts(db, rows), total: Number(count.total) };
}

/** Does nothing for a route that was deleted meanwhile. Call it inside a transaction. */
export async function saveRouteState(
  db: Database,
  routeId: string,
  state: Partial<RouteState>,
): Promise<void> {
  const route = await db.selectFrom("routes").select("id").where("id", "=", routeId).executeTakeFirst();
  if (!route) return;
  await db
    .insertInto("route_states")
    .values({ route_id: routeId, ...NEVER_STARTED, ...state })
    .onConflict((conflict) => conflict.column("route_id").doUpdateSet(state))
    .execute();
}
