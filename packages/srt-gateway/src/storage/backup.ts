import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { writeAudit } from "@patchbay/srt-toolkit";
import { sql } from "kysely";
import { messageOf } from "../errors.ts";
import { type DataPaths, prepareDataFolder } from "./data-folder.ts";
import { tryLock } from "./lock.ts";
import { assertIntact, behindLinks, openForReading } from "./sqlite-file.ts";
import { withStorage } from "./storage.ts";

const JOURNALS = ["-wal", "-shm"];

/** Writes a consistent 0600 copy of a database, which may be in use: a reader holds up no writer. */
export function backUp(databasePath: string, file: string): void {
  if (existsSync(file)) throw new Error(`${file} already exists. Choose another name, or remove it first.`);
  const source = openForReading(databasePath);
  // Only a whole backup ever bears the name.
  const partial = `${file}.${process.pid}.partial`;
  try {
    writeFileSync(partial, "", { flag: "wx", mode: 0o600 });
    source.exec("pragma synchronous = full");
    source.prepare("vacuum into ?").run(partial);
    renameSync(partial, file);
  } catch (cause) {
    throw new Error(`Cannot copy ${databasePath} to ${file}: ${messageOf(cause)}.`, { cause });
  } finally {
    source.close();
    rmSync(partial, { force: true });
  }
}

/** Replaces the database with a backup that has been checked. Returns where the old one, if any, was kept. */
export async function restore(paths: DataPaths, file: string, actor: string): Promise<string | undefined> {
  prepareDataFolder(paths);
  const unlock = tryLock(paths.database);
  if (!unlock) throw new Error(`A gateway is running on ${paths.database}. Stop it, then restore.`);
  const database = behindLinks(paths.database);
  const candidate = `${database}.restoring`;
  try {
    removeDatabase(candidate);
    backUp(file, candidate);
    assertIntact(candidate);
    await withStorage(candidate, async ({ db }) => {
      // Whoever has logged out since the backup must stay out.
      await db.deleteFrom("logins").execute();
      await writeAudit(db, { actor, action: "restore_backup" });
      // Folds the journal into the one file that is about to be moved.
      await sql`pragma journal_mode = delete`.execute(db);
    });
    const kept = setAside(database);
    renameSync(candidate, database);
    return kept;
  } finally {
    removeDatabase(candidate);
    unlock();
  }
}

/** The journals go too: they hold the last writes before a crash, and would corrupt another file. */
function setAside(database: string): string | undefined {
  const kept = `${database}.before-restore-${new Date().toISOString().replaceAll(":", "")}`;
  for (const suffix of ["", ...JOURNALS]) {
    if (existsSync(database + suffix)) renameSync(database + suffix, kept + suffix);
  }
  return existsSync(kept) ? kept : undefined;
}

function removeDatabase(path: string): void {
  for (const suffix of ["", ...JOURNALS]) rmSync(path + suffix, { force: true });
}
