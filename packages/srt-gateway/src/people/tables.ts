import type { Kysely } from "kysely";
import type { Role } from "./user.ts";

export interface UserRow {
  id: string;
  name: string;
  /** The name without its case, by which it is found and is unique. */
  name_key: string;
  role: Role;
  /** The JSON of a list of ids, or null for no limit. */
  tag_ids: string | null;
  password_hash: string;
  inserted_at: string;
  updated_at: string;
}

export interface PeopleTables {
  users: UserRow;
  /** One row, by which a start knows that the first admin's name or password has changed. */
  login_credentials: { salt: string; hash: string; name: string | null };
}

/** `tags` is control's table, and is only read. */
export type PeopleDb = Kysely<PeopleTables & { tags: { id: string; name: string } }>;

export const peopleDb = <Tables>(db: Kysely<Tables>) => db as unknown as PeopleDb;
