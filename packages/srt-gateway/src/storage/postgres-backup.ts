import { mkdtempSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { type AuditActor, endAtBackup } from "@patchbay/srt-history";
import { type Kysely, sql } from "kysely";
import { messageOf } from "../errors.ts";
import { assertNew, prepareRestored } from "./backup.ts";
import { type DataPaths, prepareDataFolder } from "./data-folder.ts";
import type { GatewayTables } from "./migrations.ts";
import { postgresName, withPostgres } from "./postgres.ts";
import { copyToPostgres, copyToSqlite, firstInUse, lockTables } from "./postgres-copy.ts";
import { migrateTables, schemaAge } from "./schema.ts";
import { behindLinks } from "./sqlite-file.ts";
import { withStorage } from "./storage.ts";

const NOT_CURRENT = {
  empty: "no gateway has used it yet",
  older: "its tables are from an older version of Patchbay. Back up with the version that its nodes run",
  newer: "its tables are from a newer version of Patchbay. Back up with that version",
};

/** Writes one moment of a PostgreSQL, which may be in use, as the file that a single gateway keeps. */
export async function backUpPostgres(url: string, file: string): Promise<void> {
  assertNew(file);
  await withPostgres(url, async (db) => {
    try {
      await withDraft(dirname(file), async (draft) => {
        await withStorage(draft, async ({ db: copy }) => {
          const snapshot = db.transaction().setIsolationLevel("repeatable read").setAccessMode("read only");
          await snapshot.execute(async (trx) => {
            const age = await schemaAge(trx);
            if (age !== "current") throw new Error(NOT_CURRENT[age]);
            await copy.transaction().execute((into) => copyToSqlite(trx, into));
          });
          // No node will come back to this file to end its routes' history.
          await endAtBackup(copy);
          await sql`pragma journal_mode = delete`.execute(copy);
        });
        // Only a whole backup ever bears the name.
        renameSync(draft, file);
      });
    } catch (cause) {
      throw new Error(
        `Cannot copy ${postgresName(url)} to ${file}: ${messageOf(cause).replace(/\.$/, "")}.`,
        { cause },
      );
    }
  });
}

/** Fills an empty PostgreSQL from a backup, whole or not at all. Resolves to the tokens and users that it brought. */
export function restoreToPostgres(url: string, paths: DataPaths, file: string, actor: AuditActor) {
  async function assertEmpty(db: Kysely<GatewayTables>): Promise<void> {
    const table = await firstInUse(db);
    if (table === undefined) return;
    throw new Error(
      `${postgresName(url)} is not empty (the table ${table} has rows), so nothing was restored. ` +
        "Restore into a new database, before any node is started on it.",
    );
  }

  prepareDataFolder(paths);
  return withPostgres(url, async (db) => {
    await assertEmpty(db);
    return withDraft(paths.folder, async (draft) => {
      const brought = await prepareRestored({
        file,
        candidate: draft,
        replaced: behindLinks(paths.database),
        actor,
      });
      await migrateTables(db);
      await db.transaction().execute(async (trx) => {
        await lockTables(trx);
        await assertEmpty(trx);
        await withStorage(draft, ({ db: copy }) => copyToPostgres(copy, trx));
      });
      return brought;
    });
  });
}

/** A file in a private folder, which goes with all that SQLite keeps beside it. */
async function withDraft<T>(parent: string, use: (draft: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(parent, "patchbay.partial-"));
  return use(join(folder, "patchbay.db")).finally(() => rmSync(folder, { recursive: true, force: true }));
}
