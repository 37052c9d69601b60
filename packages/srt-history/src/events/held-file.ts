import { renameSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import type { Logger } from "../failures/logger.ts";
import type { Sample } from "../metrics/metrics-store.ts";
import type { Checkpoint } from "../storage/checkpoint.ts";
import type { Rows } from "./journal.ts";

/** The file outlives an upgrade. Raise this with any change to `Held` or its rows, and go on reading the old. */
const VERSION = 1;

/** What a process had not stored by its stop. */
export interface Held {
  /** The marks of the stored checkpoints that it may follow. The next process's first write makes them all stale. */
  follows: string[];
  checkpoint: Checkpoint;
  rows: Rows;
  samples: Sample[];
}

/** Another database, another node and a restored backup each have another mark. */
export const markOf = ({ at, state }: Checkpoint): string => state.writer ?? String(at);

/** Keeps history from one process to the next, as gzipped JSON, whose checksum shows damage. It never throws. */
export class HeldFile {
  readonly #path: string;
  readonly #logger: Logger;
  #isRewritten = false;

  constructor(path: string, logger: Logger) {
    this.#path = path;
    this.#logger = logger;
  }

  /** A file that does not follow the stored checkpoint is left for a start on its own database. */
  async read(stored: Checkpoint | undefined): Promise<Held | "damaged" | undefined> {
    const path = this.#path;
    try {
      const held = JSON.parse(gunzipSync(await readFile(path)).toString());
      if (held.version === VERSION && stored && held.follows.includes(markOf(stored))) return held;
      const why =
        held.version === VERSION ? "does not follow this database's history" : "is from a newer version";
      this.#logger.warn(
        { path },
        `A file of held-back history ${why}, so it was left out. It may be deleted`,
      );
    } catch (err) {
      if ((err as NodeJS.ErrnoException).code === "ENOENT") return undefined;
      this.#logger.warn({ err, path }, "Could not read the history that was held back, so it is lost");
      this.#delete(path);
      return "damaged";
    }
    return undefined;
  }

  /** Call it once the database has what was read. */
  remove(): void {
    if (!this.#isRewritten) this.#delete(this.#path);
  }

  /** With nothing to keep, it takes back what this process wrote before. */
  write(held: Held | undefined): void {
    const [path, partial] = [this.#path, `${this.#path}.partial`];
    if (!held && this.#isRewritten) this.#delete(path);
    if (!held) return;
    try {
      const bytes = gzipSync(JSON.stringify({ version: VERSION, ...held }), { level: 1 });
      writeFileSync(partial, bytes, { mode: 0o600, flush: true });
      renameSync(partial, path);
      if (!this.#isRewritten) this.#logger.warn({ path }, "Kept what the history could not store in a file");
      this.#isRewritten = true;
    } catch (err) {
      this.#logger.warn({ err, path }, "Could not keep the history that was held back, so it is lost");
      this.#delete(partial);
    }
  }

  #delete(path: string): void {
    try {
      rmSync(path, { force: true });
    } catch (err) {
      this.#logger.warn({ err, path }, "Could not delete a file of held-back history");
    }
  }
}
