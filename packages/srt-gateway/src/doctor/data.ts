import { existsSync, statfsSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { listBinds } from "@patchbay/srt-toolkit";
import { shellWord } from "@patchbay/wording";
import { messageOf } from "../errors.ts";
import type { DataPaths } from "../storage/data-folder.ts";
import { LOW_SPACE_BYTES } from "../storage/disk.ts";
import { isClaimed } from "../storage/lock.ts";
import { assertIntact } from "../storage/sqlite-file.ts";
import { withStorage } from "../storage/storage.ts";
import { type Finding, findingsOn } from "./finding.ts";
import { mayWriteIn, nearestExisting } from "./folders.ts";
import type { RouteBinds } from "./network.ts";

const MEGABYTE = 1_000_000;

export function checkDataFolder({ folder }: DataPaths): Finding {
  const { ok, warn, fail } = findingsOn("Data folder");
  const nearest = nearestExisting(folder);
  const { mode } = statSync(nearest);
  if (!statSync(nearest).isDirectory())
    return fail(`${nearest} is not a folder`, "choose another with --data-dir");
  if (!mayWriteIn(nearest)) {
    return fail(
      `this user cannot write to ${nearest}`,
      "run as its owner, or choose another folder with --data-dir",
    );
  }
  const { bavail, bsize } = statfsSync(nearest);
  const freeMb = Math.floor((bavail * bsize) / MEGABYTE);
  if (freeMb < LOW_SPACE_BYTES / MEGABYTE)
    return warn(`only ${freeMb} MB are free for ${folder}`, "free some space on that disk");
  if (nearest !== folder) return ok(`the first start will create ${folder}`);
  if ((mode & 0o077) !== 0)
    return warn(`other users can look into ${folder}`, `chmod 700 ${shellWord(folder)}`);
  return ok(`${folder} is private, with ${freeMb} MB free`);
}

export interface DatabaseReport {
  findings: Finding[];
  isRunning: boolean;
  binds: RouteBinds;
}

export interface DatabaseSettings {
  mediaBind: string;
  databaseUrl?: string;
  node?: string;
}

export async function checkDatabase(
  { database }: DataPaths,
  settings: DatabaseSettings,
): Promise<DatabaseReport> {
  const { mediaBind, databaseUrl, node = hostname() } = settings;
  if (!databaseUrl) return checkFile(database, mediaBind);
  const { checkPostgres } = await import("./postgres.ts");
  const isRunning = isClaimed(database);
  return { isRunning, ...(await checkPostgres(databaseUrl, { mediaBind, node })) };
}

async function checkFile(database: string, mediaBind: string): Promise<DatabaseReport> {
  const { ok, fail } = findingsOn("Database");
  const report = { isRunning: false, binds: [] };
  if (!existsSync(database)) return { ...report, findings: [ok(`the first start will create ${database}`)] };
  try {
    report.isRunning = isClaimed(database);
    assertIntact(database);
    const binds = await withStorage(database, ({ db }) => listBinds(db, { mediaBind }));
    return { ...report, binds, findings: [ok(`${database} is intact`)] };
  } catch (error) {
    const fix = "run as the file's owner with the version that wrote it, or use: patchbay-srt restore FILE";
    return { ...report, findings: [fail(messageOf(error), fix)] };
  }
}
