import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type DataPaths, prepareDataFolder } from "../storage/data-folder.ts";
import type { Location } from "../storage/location.ts";
import { isClaimed } from "../storage/lock.ts";
import { type Storage, withStorage } from "../storage/storage.ts";

/** Opens the database. A new machine gets one, but not from a dry run, which is tried on an empty stand-in. */
export async function withDatabase<Result>(
  location: Location,
  { paths, dryRun }: { paths: DataPaths; dryRun: boolean | undefined },
  use: (storage: Storage, location: Location) => Promise<Result>,
): Promise<Result> {
  const open = (where: Location) => withStorage(where, (storage) => use(storage, where));
  if (typeof location !== "string" || existsSync(location)) return open(location);
  if (isClaimed(location))
    throw new Error(
      `The gateway in ${paths.folder} uses PostgreSQL. Set DATABASE_URL as it is set for serve.`,
    );
  if (!dryRun) {
    prepareDataFolder(paths);
    return open(location);
  }
  const folder = mkdtempSync(join(tmpdir(), "patchbay-dry-run-"));
  return open(join(folder, "patchbay.db")).finally(() => rmSync(folder, { recursive: true, force: true }));
}
