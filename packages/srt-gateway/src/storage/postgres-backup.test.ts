import { copyFileSync, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@patchbay/test-support";
import { freshPostgres, openPostgres } from "@patchbay/test-support/postgres";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { restore } from "./backup.ts";
import { dataPaths } from "./data-folder.ts";
import { backUpPostgres, restoreToPostgres } from "./postgres-backup.ts";
import { firstInUse } from "./postgres-copy.ts";
import { knownSchema, postgresTables } from "./schema.ts";
import { withStorage } from "./storage.ts";

const BACKUP = join(import.meta.dirname, "../../test/formats/2.db");
const ACTOR = { id: "command:test", name: "test", kind: "command" };
const newPaths = () => dataPaths({ dataDir: temporaryFolder() });

/** Every row of a file, but for the restore's own entry and events, which bear its time. */
const rowsOf = (file) =>
  withStorage(file, async ({ db }) => {
    const all = {};
    for (const table of (await knownSchema()).tables) {
      const rows = (await db.selectFrom(table).selectAll().execute()).map((row) => JSON.stringify(row));
      all[table] = rows.filter((row) => !/restore_backup|restored from a backup/.test(row)).sort();
    }
    return all;
  });

test("every row of every table goes into PostgreSQL and comes out again, and no secret does", async () => {
  const [url, file, out] = [await freshPostgres(), join(temporaryFolder(), "in.db"), temporaryFolder()];
  copyFileSync(BACKUP, file);
  await withStorage(file, async ({ db }) => {
    const line = (_, id) => ({ route_id: "r", at: 1, id, message: `\0 "${id}" \\ {NULL}, \uffff0` });
    for (const rows of [0, 4000, 8000].map((at) => Array.from({ length: 4000 }, (_, id) => line(_, at + id))))
      await db.insertInto("history_logs").values(rows).execute();
  });
  const direct = newPaths();
  await restore(direct, file, ACTOR);

  const paths = newPaths();
  await restoreToPostgres(url, paths, file, ACTOR);
  await withStorage({ url }, ({ secret }) => secret("key", () => "s3cret"));
  await backUpPostgres(url, join(out, "out.db"));
  expect([readdirSync(out), statSync(join(out, "out.db")).mode & 0o777]).toEqual([["out.db"], 0o600]);
  expect(readdirSync(paths.folder)).toEqual([]);
  const rows = await rowsOf(join(out, "out.db"));
  expect(rows.history_logs.length).toBeGreaterThanOrEqual(12_000);
  expect(rows).toEqual(await rowsOf(direct.database));

  await expect(restoreToPostgres(url, paths, file, ACTOR)).rejects.toThrow(/is not empty/);
  await expect(backUpPostgres(url, join(out, "out.db"))).rejects.toThrow(/already exists/);
});

test("a restore that fails at its last table leaves nothing, and can be tried again", async () => {
  const url = await freshPostgres();
  const db = openPostgres(url);
  await expect(restoreToPostgres(url, newPaths(), import.meta.filename, ACTOR)).rejects.toThrow(
    /not a database/,
  );
  expect(await postgresTables(db)).toEqual([]);

  await withStorage({ url }, async () => {});
  await sql`alter table wanted_states add constraint refuse check (false)`.execute(db);
  await expect(restoreToPostgres(url, newPaths(), BACKUP, ACTOR)).rejects.toThrow(/refuse/);
  expect(await firstInUse(db)).toBeUndefined();
  await sql`alter table wanted_states drop constraint refuse`.execute(db);
  expect((await restoreToPostgres(url, newPaths(), BACKUP, ACTOR)).tokenNames).not.toEqual([]);
});

test("a backup is of one moment, whatever is written meanwhile, and only of this version's tables", async () => {
  const url = await freshPostgres();
  const [db, folder] = [openPostgres(url), temporaryFolder()];
  await withStorage({ url }, async () => {});
  // The backup has read the first of two tables when it meets this lock, and then both gain a row.
  const writer = await db.startTransaction().execute();
  await sql`lock table tags`.execute(writer);
  await sql`set local idle_in_transaction_session_timeout = 0`.execute(writer);
  const backingUp = backUpPostgres(url, join(folder, "one.db"));
  const waiting = sql`select 1 from pg_locks where relation = 'tags'::regclass and not granted`;
  await expect.poll(async () => (await waiting.execute(db)).rows.length).toBe(1);
  await sql`update config_revision set revision = 2; insert into tags values ('t', 'Late', '', '')`.execute(
    writer,
  );
  await writer.commit().execute();
  await backingUp;
  expect(await rowsOf(join(folder, "one.db"))).toMatchObject({
    config_revision: ['{"revision":1}'],
    tags: [],
  });

  await sql`delete from tokens_migration`.execute(db);
  await expect(backUpPostgres(url, join(folder, "two.db"))).rejects.toThrow(/older version/);
  expect(existsSync(join(folder, "two.db"))).toBe(false);
});
