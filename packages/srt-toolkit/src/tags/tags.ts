import { randomUUID } from "node:crypto";
import type { Database, Tables } from "../storage/tables.ts";
import { stamp } from "../time.ts";
import { BLANK, FieldError, found, TAKEN } from "../tools/errors.ts";

type Tag = Tables["tags"];

function cleanName(typed: string | null | undefined): string {
  const name = typed?.trim().normalize();
  if (!name) throw new FieldError("name", BLANK);
  return name;
}

function findByName(db: Database, name: string): Promise<Tag | undefined> {
  return db.selectFrom("tags").selectAll().where("name", "=", name).executeTakeFirst();
}

/** The tag of that name, created if it is new. */
export async function ensureTag(db: Database, typed: string | null | undefined): Promise<Tag> {
  const name = cleanName(typed);
  const now = stamp();
  await db
    .insertInto("tags")
    .values({ id: randomUUID(), name, inserted_at: now, updated_at: now })
    .onConflict((conflict) => conflict.column("name").doNothing())
    .execute();
  return found(await findByName(db, name));
}

export async function renameTag(db: Database, id: string, typed: string | null | undefined): Promise<Tag> {
  const tag = found(await db.selectFrom("tags").selectAll().where("id", "=", id).executeTakeFirst());
  const name = typed === undefined ? tag.name : cleanName(typed);
  if (name === tag.name) return tag;
  if (await findByName(db, name)) throw new FieldError("name", TAKEN);
  const update = db.updateTable("tags").set({ name, updated_at: stamp() }).where("id", "=", id);
  return update.returningAll().executeTakeFirstOrThrow();
}

export async function setRouteTags(db: Database, routeId: string, names: string[]): Promise<void> {
  await db.deleteFrom("route_tags").where("route_id", "=", routeId).execute();
  const ids = new Set<string>();
  for (const name of names) if (name.trim()) ids.add((await ensureTag(db, name)).id);
  for (const id of ids) await db.insertInto("route_tags").values({ route_id: routeId, tag_id: id }).execute();
}
