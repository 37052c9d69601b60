import { randomUUID } from "node:crypto";
import { parseName } from "@patchbay/tokens";
import { hashPassword } from "./passwords.ts";
import type { PeopleDb, UserRow } from "./tables.ts";
import { tagIds, tagNames } from "./tag-limits.ts";
import { FieldError, firstAdminNamed, type Rights, type User } from "./user.ts";

export interface NewUser extends Rights {
  name: unknown;
  password: unknown;
}

/** What is undefined stays as it is. */
export type UserChange = Partial<Omit<NewUser, "name">>;

/** A user, with what changes whenever their password does. */
export interface Account {
  user: User;
  passwordHash: string;
}

export const nameKey = (name: string) => name.trim().normalize("NFKC").toLowerCase();

/** The stored users. Nothing is cached, so a change by any process holds from the next request. */
export function userStore(db: PeopleDb) {
  const rows = db.selectFrom("users").selectAll();

  async function accountsOf(found: UserRow[]): Promise<Account[]> {
    const limits = await tagNames(
      db,
      found.map(({ tag_ids }) => JSON.parse(tag_ids ?? "null")),
    );
    return found.map(({ id, name, role, inserted_at, updated_at, password_hash }, index) => ({
      user: { id, name, role, tags: limits[index] ?? null, first_admin: false, inserted_at, updated_at },
      passwordHash: password_hash,
    }));
  }
  const storedLimit = async (tags: string[] | null) => tags && JSON.stringify(await tagIds(db, tags));

  /** As the last start named them. */
  async function firstAdmin(): Promise<User> {
    const last = await db.selectFrom("login_credentials").select("name").executeTakeFirst();
    return firstAdminNamed(last?.name ?? "admin");
  }

  return {
    /** The first admin, then the others by name. */
    async list(): Promise<User[]> {
      const accounts = await accountsOf(await rows.orderBy("name_key").execute());
      return [await firstAdmin(), ...accounts.map(({ user }) => user)];
    },

    async account(id: string): Promise<Account | undefined> {
      return (await accountsOf(await rows.where("id", "=", id).execute()))[0];
    },

    /** One query whether or not there is such a user. */
    credentialsOf: (name: string) =>
      db
        .selectFrom("users")
        .select(["id", "password_hash"])
        .where("name_key", "=", nameKey(name))
        .executeTakeFirst(),

    async add({ role, tags, password, ...given }: NewUser): Promise<User> {
      const name = parseName(given.name).normalize();
      // They could make one name look like another in the audit log.
      if (/\p{Cf}/u.test(name)) throw new FieldError("name", "must not contain invisible characters");
      const taken = new FieldError("name", "has already been taken");
      if (nameKey(name) === nameKey((await firstAdmin()).name)) throw taken;
      const now = new Date().toISOString();
      const row = {
        id: randomUUID(),
        name,
        name_key: nameKey(name),
        role,
        inserted_at: now,
        updated_at: now,
      };
      const added = await db
        .insertInto("users")
        .values({ ...row, tag_ids: await storedLimit(tags), password_hash: await hashPassword(password) })
        .onConflict((conflict) => conflict.column("name_key").doNothing())
        .returningAll()
        .execute();
      const [account] = await accountsOf(added);
      if (!account) throw taken;
      return account.user;
    },

    /** Changes a user only as they were seen, since who may change them was judged by that. */
    async change(seen: User, { role, tags, password }: UserChange): Promise<Account> {
      const tag_ids = tags === undefined ? undefined : await storedLimit(tags);
      const password_hash = password === undefined ? undefined : await hashPassword(password);
      const changed = await db
        .updateTable("users")
        .set({ role, tag_ids, password_hash, updated_at: new Date().toISOString() })
        .where("id", "=", seen.id)
        .where("updated_at", "=", seen.updated_at)
        .returningAll()
        .execute();
      const [account] = await accountsOf(changed);
      if (!account)
        throw new FieldError("user", "was changed by someone else just now: look again, and repeat");
      return account;
    },

    async remove(id: string): Promise<void> {
      await db.deleteFrom("users").where("id", "=", id).execute();
    },
  };
}

export type UserStore = ReturnType<typeof userStore>;
