import { basename, dirname } from "node:path";
import { behindLinks } from "./sqlite-file.ts";

/** The system would cut a longer path short. */
const MAX_PATH_BYTES = 100;

/** The path of a socket beside a database. To keep it short, this may change the process's folder. */
export function socketBeside(database: string, ending: string): string {
  const path = `${behindLinks(database)}.${ending}`;
  if (Buffer.byteLength(path) <= MAX_PATH_BYTES) return path;
  process.chdir(dirname(path));
  return basename(path);
}
