import { byId, type Config } from "../model/config.ts";
import type { Choice, Endpoint, Route, WantedState } from "../model/route.ts";
import { saveScheduleVersions } from "./schedule-versions.ts";
import type { Database, Tables } from "./tables.ts";

type Stamped = { id: string; createdAt: string; updatedAt: string };

const stamps = ({ id, createdAt, updatedAt }: Stamped) => ({
  id,
  created_at: createdAt,
  updated_at: updatedAt,
});

/** Inserts a row, or updates the one that has its key. */
export async function put<Table extends keyof Tables, Key extends keyof Tables[Table] & string>(
  db: Database,
  [table, key]: [Table, Key],
  row: Partial<Tables[Table]> & Pick<Tables[Table], Key>,
): Promise<void> {
  // Kysely cannot relate a row to a table that is a type parameter; the signature has.
  const insert = db.insertInto<keyof Tables>(table).values(row as never);
  await insert.onConflict((conflict) => conflict.column(key as never).doUpdateSet(row as never)).execute();
}

/** Deletes the rows of the records that have gone, and returns the records that are new or were replaced. */
async function prune<Item extends Stamped>(
  db: Database,
  table: "routes" | "endpoints" | "tags" | "interfaces",
  [before, after]: [Map<string, Item>, Map<string, Item>],
): Promise<Item[]> {
  for (const id of before.keys())
    if (!after.has(id)) await db.deleteFrom(table).where("id", "=", id).execute();
  return [...after.values()].filter((item) => item !== before.get(item.id));
}

/** Stores the difference, in a transaction. It answers false, and stores nothing, if another change came first. */
export async function saveConfig(trx: Database, before: Config, after: Config): Promise<boolean> {
  const claim = trx.updateTable("config_revision").set({ revision: after.revision });
  const { numUpdatedRows } = await claim.where("revision", "=", before.revision).executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n) return false;

  for (const tag of await prune(trx, "tags", [before.tags, after.tags]))
    await put(trx, ["tags", "id"], { ...stamps(tag), name: tag.name });
  for (const { name, sysName, ip, enabled, ...alias } of await prune(trx, "interfaces", [
    before.aliases,
    after.aliases,
  ]))
    await put(trx, ["interfaces", "id"], {
      ...stamps(alias),
      name,
      sys_name: sysName,
      ip,
      enabled: enabled ? 1 : 0,
    });

  const tagIds = new Map([...after.tags.values()].map(({ id, name }) => [name, id]));
  for (const route of await prune(trx, "routes", [before.routes, after.routes])) {
    const old = before.routes.get(route.id);
    const { id: route_id, createdAt: _, updatedAt: __, endpoints, tags, wanted, choice, ...settings } = route;
    await put(trx, ["routes", "id"], { ...stamps(route), settings: JSON.stringify(settings) });
    await saveEndpoints(trx, old, endpoints);
    if (wanted !== old?.wanted) await saveWanted(trx, route_id, wanted);
    if (choice !== old?.choice) await saveChoice(trx, route_id, choice);
    if (tags === old?.tags) continue;
    await trx.deleteFrom("route_tags").where("route_id", "=", route_id).execute();
    for (const name of tags)
      await trx
        .insertInto("route_tags")
        .values({ route_id, tag_id: String(tagIds.get(name)) })
        .execute();
  }
  await saveScheduleVersions(trx, before, after);
  return true;
}

async function saveEndpoints(trx: Database, old: Route | undefined, endpoints: Endpoint[]): Promise<void> {
  const changed = await prune(trx, "endpoints", [byId(old?.endpoints ?? []), byId(endpoints)]);
  // Out of the way first: no two may share a position, even for a moment.
  for (const { id, position } of old ? changed : [])
    await trx
      .updateTable("endpoints")
      .set({ position: -1 - position })
      .where("id", "=", id)
      .execute();
  for (const {
    routeId,
    direction,
    position,
    version,
    name,
    enabled,
    link,
    programNumber,
    linkGeneration,
    annotations,
    ...endpoint
  } of changed) {
    const settings = JSON.stringify({ name, enabled, link, programNumber, linkGeneration, annotations });
    await put(trx, ["endpoints", "id"], {
      ...stamps(endpoint),
      route_id: routeId,
      direction,
      position,
      version,
      settings,
    });
  }
}

export function saveWanted(db: Database, route_id: string, { running, startedAt, stoppedAt }: WantedState) {
  const row = { route_id, running: running ? 1 : 0, started_at: startedAt, stopped_at: stoppedAt } as const;
  return put(db, ["wanted_states", "route_id"], row);
}

export function saveChoice(db: Database, route_id: string, { sourceId, reason, at }: Choice) {
  return put(db, ["source_choices", "route_id"], { route_id, source_id: sourceId, reason, at });
}
