import { randomUUID, scrypt } from "node:crypto";
import { promisify } from "node:util";
import { type Kysely, sql } from "kysely";
import type { Account } from "../people/users.ts";
import type { GatewayTables } from "../storage/migrations.ts";

const slowHash = async (text: string, salt: string) =>
  ((await promisify(scrypt)(text, salt, 32)) as Buffer).toString("hex");

/** Deletes the first admin's logins and grants if their credentials are not those of the last start. Otherwise it writes nothing. */
export async function endLoginsIfChanged(db: Kysely<GatewayTables>, first: Account): Promise<void> {
  const { name } = first.user;
  const last = await db.selectFrom("login_credentials").selectAll().executeTakeFirst();
  const salt = last?.salt ?? randomUUID();
  const hash = await slowHash(first.passwordHash, salt);
  if (hash === last?.hash && name === last.name) return;
  await db.transaction().execute(async (trx) => {
    if (last && hash !== last.hash) {
      await trx.deleteFrom("logins").where("user_id", "is", null).execute();
      await sql`delete from tokens where owner = ${first.user.id} and client is not null`.execute(trx);
      // One of these may be past the old password already.
      await sql`delete from sign_in_records where kind = 'Interaction'`.execute(trx);
    }
    await trx.deleteFrom("login_credentials").execute();
    await trx.insertInto("login_credentials").values({ salt, hash, name }).execute();
  });
}
