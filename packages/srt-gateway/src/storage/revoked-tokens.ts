import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { iterateRows } from "@patchbay/database/sqlite";
import type { Logger } from "@patchbay/srt-toolkit";
import type { TokenStore } from "@patchbay/tokens";
import type { UserStore } from "../people/users.ts";
import { openForReading } from "./sqlite-file.ts";

/** The ids of revoked tokens and removed users are kept beside the database, since a restore is for when that is damaged or lost. */
export const REVOKED_SUFFIX = ".revoked";

function note(databasePath: string, ids: string[]): void {
  // The line break comes first, so that a line that a full disk cut short spoils no other.
  const lines = ids.map((id) => `\n${id}`).join("");
  if (lines) appendFileSync(databasePath + REVOKED_SUFFIX, lines, { mode: 0o600, flush: true });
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

/** The same store, which also notes whom it removes. */
export function notingRemovals(users: UserStore, databasePath: string, logger?: Logger): UserStore {
  return {
    ...users,
    async remove(id) {
      await users.remove(id);
      try {
        note(databasePath, [id]);
      } catch (err) {
        logger?.warn({ err }, "Could not note a removed user beside the database");
      }
    },
  };
}

/** Every token and user known to be gone. Those that only the audit log knew of are noted, to outlast that log. */
export function collectRevoked(databasePath: string): Set<string> {
  const file = databasePath + REVOKED_SUFFIX;
  const noted = new Set(existsSync(file) ? readFileSync(file, "utf8").split("\n") : []);
  const others = auditedRevocations(databasePath).filter((id) => !noted.has(id));
  note(databasePath, others);
  return new Set([...noted, ...others]);
}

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
