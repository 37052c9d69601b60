import { sql } from "kysely";
import type { Database, PlacementRow } from "./tables.ts";

const BATCH = 1000;
const among = (ids: string[]) => sql<boolean>`route_id = any(${ids})`;

/** By route id: all of them, one node's, or those of some routes. */
export async function readPlacements(
  db: Database,
  { node, routeIds }: { node?: string; routeIds?: string[] } = {},
): Promise<Map<string, PlacementRow>> {
  if (routeIds?.length === 0) return new Map();
  let query = db.selectFrom("cluster_placements").selectAll();
  if (node !== undefined) query = query.where("node", "=", node);
  if (routeIds) query = query.where(among(routeIds));
  return new Map((await query.execute()).map((row) => [row.route_id, row]));
}

export async function savePlacements(trx: Database, rows: PlacementRow[], deleted: string[] = []) {
  const replaced = [...deleted, ...rows.map(({ route_id }) => route_id)];
  if (replaced.length > 0) await trx.deleteFrom("cluster_placements").where(among(replaced)).execute();
  for (let start = 0; start < rows.length; start += BATCH)
    await trx
      .insertInto("cluster_placements")
      .values(rows.slice(start, start + BATCH))
      .execute();
}

export async function markRecorded(db: Database, node: string, upToFence: number): Promise<void> {
  await db
    .updateTable("cluster_placements")
    .set({ is_recorded: true })
    .where("node", "=", node)
    .where("fence", "<=", upToFence)
    .where("is_recorded", "=", false)
    .execute();
}

/** How many routes each node has, running and stopped. Those of no node are under null. */
export function countRoutes(db: Database, onlyIds?: string[]) {
  return db
    .selectFrom("routes")
    .$if(onlyIds !== undefined, (query) => query.where(sql<boolean>`id = any(${onlyIds})`))
    .leftJoin("cluster_placements", "cluster_placements.route_id", "id")
    .leftJoin("wanted_states", "wanted_states.route_id", "id")
    .select([
      "node",
      sql<number>`count(*) filter (where running = 1)`.as("running"),
      sql<number>`count(*) filter (where running is distinct from 1)`.as("stopped"),
    ])
    .groupBy("node")
    .execute();
}
