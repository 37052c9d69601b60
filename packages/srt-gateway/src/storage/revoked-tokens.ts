import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { iterateRows } from "@patchbay/database/sqlite";
import type { Logger } from "@patchbay/srt-toolkit";
import type { TokenStore } from "@patchbay/tokens";
import type { PeopleDb } from "../people/tables.ts";
import { type UserStore, userStore } from "../people/users.ts";
import { changedUsers } from "./changed-users.ts";
import { openForReading } from "./sqlite-file.ts";

/** Revoked tokens, and removed or changed users, are noted beside the database, since a restore is for when that is damaged or lost. */
export const REVOKED_SUFFIX = ".revoked";

/** Adds the lines that are new, and returns all that are noted. */
export function note(databasePath: string, lines: string[]): Set<string> {
  const file = databasePath + REVOKED_SUFFIX;
  const noted = new Set(existsSync(file) ? readFileSync(file, "utf8").split("\n") : []);
  // The line break comes first, so that a line that a full disk cut short spoils no other.
  const text = lines.map((line) => (noted.has(line) ? "" : `\n${line}`)).join("");
  if (text) appendFileSync(file, text, { mode: 0o600, flush: true });
  return new Set([...noted, ...lines]);
}

/** The same store, which also notes what it revokes. */
export function notingRevocations(tokens: TokenStore, databasePath: string, logger?: Logger): TokenStore {
  return {
    ...tokens,
    async revoke(id) {
      const token = await tokens.revoke(id);
      try {
        if (token) note(databasePath, [token.id]);
      } catch (err) {
        logger?.warn({ err }, "Could not note a revoked token beside the database");
      }
      return token;
    },
  };
}

/** The store of users, which also notes whom it removes or changes. */
export function notingUsers(db: PeopleDb, databasePath: string, logger?: Logger): UserStore {
  const users = userStore(db);
  async function tryToNote(lines: () => Promise<string[]>): Promise<void> {
    try {
      note(databasePath, await lines());
    } catch (err) {
      logger?.warn({ err }, "Could not note a removed or changed user beside the database");
    }
  }
  return {
    ...users,
    async change(seen, change) {
      const account = await users.change(seen, change);
      await tryToNote(() => changedUsers(db));
      return account;
    },
    async remove(id) {
      await users.remove(id);
      await tryToNote(async () => [id]);
    },
  };
}

/** All that is known to be gone or changed. What only the audit log knew of is noted, to outlast that log. */
export const collectRevoked = (databasePath: string) => note(databasePath, auditedRevocations(databasePath));

function auditedRevocations(databasePath: string): string[] {
  const ids: string[] = [];
  let sqlite: ReturnType<typeof openForReading> | undefined;
  try {
    sqlite = openForReading(databasePath);
    const query =
      "select details_json ->> 'id' as id from history_audit where action in ('revoke_token', 'delete_user') and details_json ->> 'id' is not null";
    for (const { id } of iterateRows<{ id: string }>(sqlite.prepare(query))) ids.push(id);
  } catch {
    // The database is missing or damaged. What could be read of it counts.
  }
  sqlite?.close();
  return ids;
}
