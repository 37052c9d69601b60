import type { Logger } from "@patchbay/srt-toolkit";
import { HOUR, SECOND } from "@patchbay/wording";
import { type Kysely, sql } from "kysely";
import { peopleDb } from "../people/tables.ts";
import { changedUsers } from "./changed-users.ts";
import type { GatewayTables } from "./migrations.ts";
import { note } from "./revoked-tokens.ts";
import { behindLinks } from "./sqlite-file.ts";

const EVERY_MS = 10 * SECOND;
/** An entry bears the clock of whoever wrote it, and may have waited for the database. */
const OVERLAP_MS = HOUR;

/**
 * Copies what any node or command has revoked in a PostgreSQL into this node's data folder, where a restore finds it
 * once that database is lost. Returns the function that makes a last copy and stops.
 */
export function mirrorRevocations(db: Kysely<GatewayTables>, databasePath: string, logger: Logger) {
  let [since, hasFailed] = [0, false];
  let copying: Promise<void> | undefined;

  async function copy(): Promise<void> {
    const startedAt = Date.now();
    const { rows } = await sql<{ details_json: string }>`select details_json from history_audit
      where at >= ${since} and action in ('revoke_token', 'delete_user')`.execute(db);
    const ids = rows.flatMap(({ details_json }) => JSON.parse(details_json).id ?? []);
    note(behindLinks(databasePath), [...ids, ...(await changedUsers(peopleDb(db)))]);
    [since, hasFailed] = [startedAt - OVERLAP_MS, false];
  }

  function turn(): Promise<void> {
    copying ??= copy()
      .catch((err) => {
        if (!hasFailed) logger.warn({ err }, "Could not note revoked access in the data folder");
        hasFailed = true;
      })
      .finally(() => (copying = undefined));
    return copying;
  }

  void turn();
  const timer = setInterval(turn, EVERY_MS);
  return async (): Promise<void> => {
    clearInterval(timer);
    await copying;
    if (!hasFailed) await turn();
  };
}
