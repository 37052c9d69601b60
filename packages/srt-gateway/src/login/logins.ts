import { createHmac } from "node:crypto";
import type { Caller, Verified } from "@patchbay/http-guard";
import { createSecret, hashSecret } from "@patchbay/tokens";
import { DAY, HOUR } from "@patchbay/wording";
import type { Kysely } from "kysely";
import type { Credentials, People } from "../people/people.ts";
import { callerOf, FIRST_ADMIN_ID, type User } from "../people/user.ts";
import type { Account } from "../people/users.ts";
import type { GatewayTables } from "../storage/migrations.ts";
import { endLoginsIfChanged } from "./password-change.ts";

const LIFETIME_MS = 14 * DAY;

export interface Login {
  /** With the role that this login has, which on a wall is `read`. */
  user: User;
  wall: boolean;
}

export interface Logins {
  /** Ends for good the logins of a former first admin. No login is checked or made until it has succeeded. */
  endOutdated(): Promise<void>;
  /** A new login, with its secret; undefined for wrong credentials. */
  logIn(given: Credentials & { wall?: boolean }): Promise<(Login & { secret: string }) | undefined>;
  verify(secret: string): Promise<(Verified<Caller> & Login) | undefined>;
  /** Lets one login outlast a change of password, which ends all others. */
  keep(secret: string, account: Account): Promise<void>;
  logOut(secret: string): Promise<void>;
}

/**
 * Ends a login when the password changes. Keyed by the unstored secret, it tells nothing of the password. An older
 * release on the same database takes every login for the first admin's, and only this seal keeps the others out.
 */
const sealOf = (secret: string, { passwordHash }: Account, wall: boolean) =>
  createHmac("sha256", secret)
    .update(passwordHash + (wall ? " wall" : ""))
    .digest("hex");

const loginOf = ({ user }: Account, wall: boolean): Login => ({
  user: wall ? { ...user, role: "read" } : user,
  wall,
});

const fromNow = (ms: number) => new Date(Date.now() + ms).toISOString();

/** People's logins. They have their own table, so neither they nor MCP tokens can pass for the other. */
export function createLogins(db: Kysely<GatewayTables>, people: People): Logins {
  let ending: Promise<void> | undefined;
  const endOutdated = () =>
    (ending ??= endLoginsIfChanged(db, people.first).catch((error) => {
      ending = undefined;
      throw error;
    }));
  const update = (secret: string) => db.updateTable("logins").where("hash", "=", hashSecret(secret));

  const renewing = new Set<string>();
  /** Nobody waits for this, and the next request tries again: a wall must go on showing when the disk is full. */
  function renew(secret: string): void {
    if (renewing.has(secret)) return;
    renewing.add(secret);
    void Promise.allSettled([update(secret).set("expires_at", fromNow(LIFETIME_MS)).execute()]).then(() =>
      renewing.delete(secret),
    );
  }

  return {
    endOutdated,

    async logIn({ wall = false, ...given }) {
      const account = await people.accountFor(given);
      if (!account) return undefined;
      await endOutdated();
      const secret = createSecret();
      await db.deleteFrom("logins").where("expires_at", "<=", fromNow(0)).execute();
      await db
        .insertInto("logins")
        .values({
          hash: hashSecret(secret),
          seal: sealOf(secret, account, wall),
          expires_at: fromNow(LIFETIME_MS),
          user_id: account.user.first_admin ? null : account.user.id,
          wall: wall ? 1 : 0,
        })
        .execute();
      return { secret, ...loginOf(account, wall) };
    },

    async verify(secret) {
      await endOutdated();
      const row = await db
        .selectFrom("logins")
        .selectAll()
        .where("hash", "=", hashSecret(secret))
        .where("expires_at", ">", fromNow(0))
        .executeTakeFirst();
      const account = row && (await people.account(row.user_id ?? FIRST_ADMIN_ID));
      if (!account || row.seal !== sealOf(secret, account, row.wall === 1)) return undefined;
      const login = loginOf(account, row.wall === 1);
      // A screen that only watches has nobody to sign it in again.
      if (login.user.role === "read" && row.expires_at < fromNow(LIFETIME_MS - HOUR)) renew(secret);
      return { ...login, caller: callerOf(login.user) };
    },

    async keep(secret, account) {
      await update(secret)
        .set("seal", sealOf(secret, account, false))
        .execute();
    },

    async logOut(secret) {
      await db.deleteFrom("logins").where("hash", "=", hashSecret(secret)).execute();
    },
  };
}
