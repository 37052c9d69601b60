import { createSecret, hashSecret } from "@patchbay/tokens";
import { hashPassword } from "../people/passwords.ts";
import { common } from "../people/rights.ts";
import type { PeopleDb, UserRow } from "../people/tables.ts";
import type { Rights } from "../people/user.ts";

type Noted = Pick<UserRow, "id" | "role" | "tag_ids" | "updated_at"> & { password: string };

/** The password is told only by a digest of its salted hash, which no guess can be tried against. */
function notedOf({ id, role, tag_ids, updated_at, password_hash }: UserRow): Noted {
  return { id, role, tag_ids, updated_at, password: hashSecret(password_hash) };
}

const rightsIn = ({ role, tag_ids }: Noted): Rights => ({ role, tags: JSON.parse(tag_ids ?? "null") });

/** One line for each user who has been changed, with how they stand now. */
export async function changedUsers(db: PeopleDb): Promise<string[]> {
  const changed = db.selectFrom("users").selectAll().whereRef("updated_at", "<>", "inserted_at");
  return (await changed.execute()).map((row) => JSON.stringify(notedOf(row)));
}

function latestIn(lines: Iterable<string>): Map<string, Noted> {
  // A line that a full disk cut short has no end.
  const noted = [...lines].filter((line) => /^{.*}$/.test(line)).map((line): Noted => JSON.parse(line));
  return new Map(noted.sort((a, b) => a.updated_at.localeCompare(b.updated_at)).map((one) => [one.id, one]));
}

/**
 * Leaves each user of a backup what they had both then and since. Either of two passwords may be the stolen one,
 * so neither works. Resolves to the names of those who need a new one.
 */
export async function narrowUsers(db: PeopleDb, lines: Iterable<string>): Promise<string[]> {
  const [latest, lockedOut] = [latestIn(lines), [] as string[]];
  for (const row of await db.selectFrom("users").selectAll().orderBy("name_key").execute()) {
    const [then, since] = [notedOf(row), latest.get(row.id)];
    if (!since || since.updated_at <= then.updated_at) continue;
    const { role, tags } = common(rightsIn(then), rightsIn(since));
    const password_hash = since.password === then.password ? undefined : await hashPassword(createSecret());
    if (password_hash) lockedOut.push(row.name);
    const narrowed = { role, tag_ids: tags && JSON.stringify(tags), password_hash };
    await db.updateTable("users").set(narrowed).where("id", "=", row.id).execute();
  }
  return lockedOut;
}
