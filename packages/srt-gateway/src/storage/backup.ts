import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { type AuditActor, endAtBackup, writeAudit } from "@patchbay/srt-history";
import { sql } from "kysely";
import { messageOf } from "../errors.ts";
import { peopleDb } from "../people/tables.ts";
import { narrowUsers } from "./changed-users.ts";
import { type DataPaths, prepareDataFolder } from "./data-folder.ts";
import { tryLock } from "./lock.ts";
import { collectRevoked, REVOKED_SUFFIX } from "./revoked-tokens.ts";
import { assertIntact, behindLinks, openForReading } from "./sqlite-file.ts";
import { withStorage } from "./storage.ts";

const JOURNALS = ["-wal", "-shm"];

export function assertNew(file: string): void {
  if (existsSync(file)) throw new Error(`${file} already exists. Choose another name, or remove it first.`);
}

/** Writes a consistent 0600 copy of a database, which may be in use: a reader holds up no writer. */
export function backUp(databasePath: string, file: string): void {
  assertNew(file);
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

/** Who can get in by what a backup brought. */
export interface Brought {
  tokenNames: string[];
  userNames: string[];
  /** The users whose password was changed after the backup, and who now have none. */
  lockedOut: string[];
}

interface Restored extends Brought {
  /** Where the database that was replaced is now, if there was one. */
  kept: string | undefined;
}

/** Replaces the database with a backup that has been checked. It revives no token, user, right, password, login or link. */
export async function restore(paths: DataPaths, file: string, actor: AuditActor): Promise<Restored> {
  prepareDataFolder(paths);
  const unlock = tryLock(paths.database);
  if (!unlock) throw new Error(`A gateway is running on ${paths.database}. Stop it, then restore.`);
  const database = behindLinks(paths.database);
  const candidate = `${database}.restoring`;
  try {
    removeDatabase(candidate);
    const brought = await prepareRestored({ file, candidate, replaced: database, actor });
    const kept = setAside(database);
    renameSync(candidate, database);
    return { kept, ...brought };
  } finally {
    removeDatabase(candidate);
    unlock();
  }
}

interface Restoring {
  file: string;
  candidate: string;
  /** The database beside which revocations were noted. */
  replaced: string;
  actor: AuditActor;
}

/** Makes a checked and up-to-date copy of a backup. */
export async function prepareRestored({ file, candidate, replaced, actor }: Restoring): Promise<Brought> {
  backUp(file, candidate);
  assertIntact(candidate);
  return withStorage(candidate, async ({ db, tokens, users }) => {
    const revoked = collectRevoked(replaced);
    // An OAuth grant would bring back refresh tokens that have been spent since.
    for (const { id, client } of await tokens.list()) if (revoked.has(id) || client) await tokens.revoke(id);
    for (const { id } of await users.list()) if (revoked.has(id)) await users.remove(id);
    const lockedOut = await narrowUsers(peopleDb(db), revoked);
    // With the old key, links that have been revoked since would work again.
    await sql`delete from link_key`.execute(db);
    // Whoever has logged out since the backup must stay out.
    await db.deleteFrom("logins").execute();
    await endAtBackup(db);
    await writeAudit(db, { actor, action: "restore_backup" });
    // Folds the journal into the one file that is about to be moved.
    await sql`pragma journal_mode = delete`.execute(db);
    return {
      lockedOut,
      tokenNames: (await tokens.list()).map(({ name }) => name),
      userNames: (await users.list()).flatMap(({ name, first_admin }) => (first_admin ? [] : name)),
    };
  });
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
  for (const suffix of ["", ...JOURNALS, REVOKED_SUFFIX]) rmSync(path + suffix, { force: true });
}
