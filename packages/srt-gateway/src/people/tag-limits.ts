import type { PeopleDb } from "./tables.ts";
import { FieldError } from "./user.ts";

// A limit is stored as ids. So it follows a rename, shrinks at a deletion, and takes in no later tag of the same name.

const allTags = (db: PeopleDb) => db.selectFrom("tags").select(["id", "name"]).execute();

export async function tagIds(db: PeopleDb, names: string[]): Promise<string[]> {
  const tags = await allTags(db);
  return names.map((name) => {
    const tag = tags.find((one) => one.name === name);
    if (tag) return tag.id;
    const alike = tags.find((one) => one.name.toLowerCase() === name.toLowerCase());
    const hint = alike ? `Did you mean ${JSON.stringify(alike.name)}?` : "Put it on a route first.";
    throw new FieldError("tags", `must exist, and no tag is named ${JSON.stringify(name)}. ${hint}`);
  });
}

/** Gives the present names in each of some limits. It asks the database only if there is a limit. */
export async function tagNames(db: PeopleDb, limits: (string[] | null)[]): Promise<(string[] | null)[]> {
  const names = new Map(limits.some(Boolean) ? (await allTags(db)).map(({ id, name }) => [id, name]) : []);
  return limits.map((ids) => ids?.flatMap((id) => names.get(id) ?? []).sort() ?? null);
}
