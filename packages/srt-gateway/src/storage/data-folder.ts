import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import envPaths from "env-paths";
import { messageOf } from "../errors.ts";

export interface DataOptions {
  /** Unless set, the folder of `databasePath`, or else the user's application data folder. */
  dataDir?: string;
  /** Unless set, `patchbay.db` in the data folder. */
  databasePath?: string;
}

export interface DataPaths {
  folder: string;
  database: string;
  password: string;
  webhookSecret: string;
  /** Where the gateway last answered, for the commands that print client configs. */
  url: string;
}

// No shell expands the tilde in `--data-dir=~/x` or in a service's environment.
const absolute = (path: string) => resolve(path.replace(/^~(?=\/|$)/, homedir));

export function dataPaths({ dataDir, databasePath }: DataOptions): DataPaths {
  const fallback = databasePath ? dirname(databasePath) : envPaths("patchbay", { suffix: "" }).data;
  const folder = absolute(dataDir ?? fallback);
  return {
    folder,
    database: databasePath ? absolute(databasePath) : join(folder, "patchbay.db"),
    password: join(folder, "password"),
    webhookSecret: join(folder, "webhook-secret"),
    url: join(folder, "url"),
  };
}

/** Creates the data folder, private to its owner. One that holds other files too, like /tmp, keeps its mode. */
export function prepareDataFolder(paths: DataPaths): void {
  const ownNames = [paths.database, paths.password, paths.webhookSecret, paths.url].map((path) =>
    basename(path),
  );
  const isOwn = (name: string) => ownNames.some((own) => name.startsWith(own));
  try {
    for (const path of [paths.folder, dirname(paths.database)])
      mkdirSync(path, { recursive: true, mode: 0o700 });
    if (isOwnedByUser(paths.folder) && readdirSync(paths.folder).every(isOwn)) chmodSync(paths.folder, 0o700);
  } catch (cause) {
    throw new Error(`Cannot use the data folder ${paths.folder}: ${messageOf(cause)}`, { cause });
  }
}

/** A mounted volume may belong to root and still be writable. */
function isOwnedByUser(path: string): boolean {
  return statSync(path).uid === process.getuid?.();
}

/** The secret in a 0600 file, which is written first if there is none. */
export function keepSecret(path: string, generate: () => string): { secret: string; isNew: boolean } {
  const stored = existsSync(path) ? readFileSync(path, "utf8").trim() : "";
  const secret = stored || generate();
  if (!stored) writeFileSync(path, `${secret}\n`, { mode: 0o600, flush: true });
  if (isOwnedByUser(path)) chmodSync(path, 0o600);
  return { secret, isNew: !stored };
}

export function lastUrl(paths: DataPaths): string | undefined {
  return (existsSync(paths.url) && readFileSync(paths.url, "utf8").trim()) || undefined;
}

export function rememberUrl(paths: DataPaths, url: string): void {
  if (lastUrl(paths) !== url) writeFileSync(paths.url, `${url}\n`, { mode: 0o600 });
}
