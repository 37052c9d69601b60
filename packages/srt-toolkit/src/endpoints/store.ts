import type { Database, Tables } from "../storage/tables.ts";
import type { Endpoint } from "./schema.ts";

function fromRow(row: Tables["endpoints"]): Endpoint {
  return {
    id: row.id,
    routeId: row.route_id,
    kind: row.kind,
    position: row.position,
    settings: JSON.parse(row.settings),
    lockVersion: row.lock_version,
    createdAt: row.created_at,
    updatedAt: row.updated_at,
  };
}

/** The endpoints of some routes, or of all, by position. */
export async function loadEndpoints(db: Database, routeIds?: string[]): Promise<Endpoint[]> {
  const all = db.selectFrom("endpoints").selectAll().orderBy("position");
  const rows = await (routeIds ? all.where("route_id", "in", routeIds) : all).execute();
  return rows.map(fromRow);
}

export async function saveEndpoint(db: Database, endpoint: Endpoint): Promise<void> {
  const changing = {
    position: endpoint.position,
    settings: JSON.stringify(endpoint.settings),
    lock_version: endpoint.lockVersion,
    updated_at: endpoint.updatedAt,
  };
  const { id, routeId: route_id, kind, createdAt: created_at } = endpoint;
  await db
    .insertInto("endpoints")
    .values({ id, route_id, kind, created_at, ...changing })
    .onConflict((conflict) => conflict.column("id").doUpdateSet(changing))
    .execute();
}

export type SourceState = Omit<Tables["source_states"], "source_id">;

export async function loadSourceStates(db: Database, routeIds: string[]): Promise<Map<string, SourceState>> {
  const rows = await db
    .selectFrom("source_states")
    .innerJoin("endpoints", "endpoints.id", "source_id")
    .where("route_id", "in", routeIds)
    .selectAll("source_states")
    .execute();
  return new Map(rows.map(({ source_id, ...state }) => [source_id, state]));
}

/** Does nothing for a source that was deleted meanwhile. */
export async function saveSourceState(
  db: Database,
  sourceId: string,
  state: Partial<SourceState>,
): Promise<void> {
  await db.transaction().execute(async (trx) => {
    const source = await trx
      .selectFrom("endpoints")
      .select("id")
      .where("id", "=", sourceId)
      .executeTakeFirst();
    if (!source) return;
    await trx
      .insertInto("source_states")
      .values({ source_id: sourceId, ...state })
      .onConflict((conflict) => conflict.column("source_id").doUpdateSet(state))
      .execute();
  });
}
