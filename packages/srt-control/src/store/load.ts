import type { Kysely } from "kysely";
import type { Actor } from "../model/actor.ts";
import { type Alias, byId, type Config, type Tag } from "../model/config.ts";
import { ControlError } from "../model/control-error.ts";
import type { Route } from "../model/route.ts";
import { controlTables, type Database } from "./tables.ts";

const stamps = (row: { id: string; created_at: string; updated_at: string }) => ({
  id: row.id,
  createdAt: row.created_at,
  updatedAt: row.updated_at,
});

/** Every route, oldest first, or only some. */
export async function loadRoutes(db: Database, onlyIds?: string | string[]): Promise<Route[]> {
  const [only, ids] = [onlyIds !== undefined, [onlyIds ?? []].flat()];
  if (only && ids.length === 0) return [];
  const rows = await db
    .selectFrom("routes")
    .leftJoin("wanted_states", "wanted_states.route_id", "id")
    .leftJoin("source_choices", "source_choices.route_id", "id")
    .selectAll()
    .$if(only, (query) => query.where("id", "in", ids))
    .orderBy("created_at")
    .execute();
  const routes = byId(
    rows.map((row): Route => {
      const wanted = { running: row.running === 1, startedAt: row.started_at, stoppedAt: row.stopped_at };
      const choice = { sourceId: row.source_id, reason: row.reason, at: row.at };
      return { ...JSON.parse(row.settings), ...stamps(row), tags: [], endpoints: [], wanted, choice };
    }),
  );

  const endpoints = await db
    .selectFrom("endpoints")
    .leftJoin("source_states", "source_id", "id")
    .selectAll()
    .$if(only, (query) => query.where("route_id", "in", ids))
    .orderBy("position")
    .execute();
  for (const { route_id: routeId, direction, position, version, ...row } of endpoints) {
    const seen = { lastProbeAt: row.last_probe_at, lastFailureAt: row.last_failure_at };
    const own = { routeId, direction, position, version, seen };
    routes.get(routeId)?.endpoints.push({ ...JSON.parse(row.settings), ...stamps(row), ...own });
  }

  const tags = await db
    .selectFrom("route_tags")
    .innerJoin("tags", "id", "tag_id")
    .select(["route_id", "name"])
    .$if(only, (query) => query.where("route_id", "in", ids))
    .orderBy("name")
    .execute();
  for (const { route_id, name } of tags) routes.get(route_id)?.tags.push(name);
  return [...routes.values()];
}

/** By name. */
export async function loadTags(db: Database): Promise<Tag[]> {
  const rows = await db.selectFrom("tags").selectAll().orderBy("name").execute();
  return rows.map((row) => ({ ...stamps(row), name: row.name }));
}

/** Newest first. */
export async function loadAliases(db: Database): Promise<Alias[]> {
  const rows = await db.selectFrom("interfaces").selectAll().orderBy("created_at", "desc").execute();
  return rows.map(({ name, sys_name, ip, enabled, ...row }) => ({
    ...stamps(row),
    name,
    sysName: sys_name,
    ip,
    enabled: enabled === 1,
  }));
}

export async function loadRevision(db: Database): Promise<number> {
  return (await db.selectFrom("config_revision").select("revision").executeTakeFirstOrThrow()).revision;
}

/** The revision, and not a transaction, shows that the parts belong together: reading then waits for no writer. */
export async function loadConfig(db: Database): Promise<Config> {
  const revision = await loadRevision(db);
  const config = {
    revision,
    routes: byId(await loadRoutes(db)),
    tags: byId(await loadTags(db)),
    aliases: byId(await loadAliases(db)),
  };
  return (await loadRevision(db)) === revision ? config : loadConfig(db);
}

/** The id of the route that has this id or name. A name is matched loosely only if no route has it exactly. */
export async function findRouteId<Schema>(
  database: Kysely<Schema>,
  idOrName: string,
  actor?: Actor,
): Promise<string | undefined> {
  const db = controlTables(database);
  const wanted = idOrName.trim();
  const tags = actor?.tags;
  if (tags?.length === 0) return undefined;
  const tagged = db.selectFrom("route_tags").innerJoin("tags", "tags.id", "tag_id").select("route_id");
  const all = db.selectFrom("routes");
  const routes = tags ? all.where("id", "in", tagged.where("name", "in", tags)) : all;
  if (await routes.select("id").where("id", "=", wanted).executeTakeFirst()) return wanted;
  const rows = await routes.select(["id", "settings"]).orderBy("created_at").execute();
  for (const form of [String, (name: string) => name.normalize().toLowerCase()]) {
    const ids = rows
      .filter(({ settings }) => form(JSON.parse(settings).name) === form(wanted))
      .map(({ id }) => id);
    if (ids.length === 1) return ids[0];
    if (ids.length === 0) continue;
    const message = `Several routes are named ${JSON.stringify(wanted)}. Give one of their ids: ${ids.join(", ")}`;
    throw new ControlError("ambiguous", message);
  }
  return undefined;
}
