import type { Node, Profile, Roll } from "../nodes/node.ts";
import { type Database, NOW } from "./tables.ts";

/** One statement, whatever the number of routes. */
export async function readRoll(db: Database): Promise<Roll & { revision: number }> {
  const rows = await db
    .selectFrom("cluster_nodes")
    .leftJoin("cluster_drains", "node", "name")
    .selectAll()
    .select([NOW.as("now"), db.selectFrom("config_revision").select("revision").as("revision")])
    .orderBy("name")
    .execute();
  const nodes = rows.map(
    ({ name, state, fence, told, boots, ...row }): Node => ({
      ...(JSON.parse(row.profile) as Partial<Profile>),
      name,
      state,
      fence,
      told,
      boots,
      isDraining: row.node !== null,
      leaseMs: row.lease_ms,
      renewedAt: row.renewed_at,
      steadySince: row.steady_since,
      vouchedAt: row.vouched_at,
      controlledAt: row.controlled_at,
    }),
  );
  const { now = 0, revision } = rows[0] ?? {};
  return { now, revision: revision ?? 0, nodes: new Map(nodes.map((node) => [node.name, node])) };
}

const update = (db: Database, { name, fence }: Node) =>
  db.updateTable("cluster_nodes").where("name", "=", name).where("fence", "=", fence);

export async function saveProfile(db: Database, name: string, holder: string, profile: Profile) {
  await db
    .updateTable("cluster_nodes")
    .set({ profile: JSON.stringify(profile), controlled_at: NOW })
    .where("name", "=", name)
    .where("holder", "=", holder)
    .execute();
}

export async function vouchFor(db: Database, node: Node): Promise<void> {
  await update(db, node).set({ vouched_at: NOW }).execute();
}

/** Does nothing if the node has been heard since it was read. */
export async function markLost(db: Database, node: Node): Promise<void> {
  await update(db, node)
    .set({ state: "lost", fence: node.fence + 1 })
    .where("renewed_at", "=", node.renewedAt)
    .where("vouched_at", "=", node.vouchedAt)
    .execute();
}

/** True for only one of the nodes that try, which then sends the alert. */
export async function markTold(db: Database, node: Node, told: Node["told"]): Promise<boolean> {
  const query = update(db, node).set({ told }).where("told", "=", node.told);
  return (await query.executeTakeFirstOrThrow()).numUpdatedRows > 0n;
}

export async function markBooted(db: Database, name: string): Promise<void> {
  await db.updateTable("cluster_nodes").set({ boots: false }).where("name", "=", name).execute();
}

/** Whether the nodes are still as they were read. They then stay so until the transaction ends. */
export async function holdFences(trx: Database, nodes: Node[]): Promise<boolean> {
  for (const { name, fence } of nodes) {
    const query = trx.selectFrom("cluster_nodes").select("fence").where("name", "=", name).forShare();
    if ((await query.executeTakeFirst())?.fence !== fence) return false;
  }
  return true;
}

export async function saveDraining(trx: Database, node: string, isDraining: boolean): Promise<void> {
  await trx.deleteFrom("cluster_drains").where("node", "=", node).execute();
  if (isDraining) await trx.insertInto("cluster_drains").values({ node }).execute();
}

export async function forgetNode(trx: Database, name: string): Promise<void> {
  await saveDraining(trx, name, false);
  await trx.deleteFrom("cluster_placements").where("node", "=", name).execute();
  await trx.deleteFrom("cluster_nodes").where("name", "=", name).execute();
}
