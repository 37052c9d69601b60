import { existsSync } from "node:fs";
import { DatabaseSync } from "@photostructure/sqlite";
import { messageOf } from "../errors.ts";
import { type DataPaths, prepareDataFolder } from "./data-folder.ts";
import { behindLinks, createPrivateFile } from "./sqlite-file.ts";

/** Long enough to outlast `doctor`, which takes the lock for a moment to see whether it is held. */
const WAIT_MS = 250;

const lockOf = (databasePath: string) => `${behindLinks(databasePath)}.lock`;

/**
 * Claims a database for one gateway, and returns the release; undefined if another holds it. The claim is
 * a kernel lock, taken through SQLite, so it ends with its process and is never stale.
 */
export function tryLock(databasePath: string): (() => void) | undefined {
  const path = lockOf(databasePath);
  createPrivateFile(path);
  const sqlite = new DatabaseSync(path, { timeout: WAIT_MS });
  try {
    sqlite.exec("pragma journal_mode = memory; begin exclusive");
    return () => sqlite.close();
  } catch (cause) {
    sqlite.close();
    if (messageOf(cause).includes("database is locked")) return undefined;
    throw new Error(`Cannot lock ${path}: ${messageOf(cause)}.`, { cause });
  }
}

/** Whether a gateway runs on a database. Asking leaves no file behind. */
export function isClaimed(databasePath: string): boolean {
  if (!existsSync(lockOf(databasePath))) return false;
  const unlock = tryLock(databasePath);
  unlock?.();
  return !unlock;
}

/** Prepares the data folder and claims its database, or throws. Returns the release. */
export function claimData(paths: DataPaths): () => void {
  prepareDataFolder(paths);
  const unlock = tryLock(paths.database);
  if (unlock) return unlock;
  throw new Error(
    `Another gateway is already running on ${paths.database}. Stop it, or give this one its own --data-dir or DATABASE_PATH.`,
  );
}
