import { setTimeout as sleep } from "node:timers/promises";
import type { DatabaseError, DatabaseErrorCode } from "@patchbay/database";
import type { History } from "@patchbay/srt-history";
import type { Logger } from "@patchbay/srt-toolkit";
import { type Kysely, sql } from "kysely";
import { Repairs } from "../repair/repairs.ts";
import { keepReserve, releaseReserveIfNeeded, type Space, spaceFor } from "../storage/disk.ts";
import { shareAgain } from "../storage/storage.ts";
import type { Condition } from "./condition.ts";

const CHECK_MS = 1000;
/** A failure counts for this long. While its cause lasts, history's own writes renew it. */
const FAILURE_MS = 12_000;
/** A level ends only this far above its mark, so that a disk at the mark does not alert again and again. */
const CLEARANCE = 1.25;
const FREE_SPACE = "Free some space on that disk.";

interface Parts<Tables> {
  db: Kysely<Tables>;
  history: Pick<History, "freeSpace" | "recordNotice">;
  onChange(conditions: Condition[]): void;
}

/** Knows what is wrong with the database and its disk, and does what can be done about it. */
export class StorageWatch {
  readonly #database: string;
  readonly #logger: Logger;
  readonly #repairs: Repairs;
  readonly #failedAt = new Map<DatabaseErrorCode, number>();
  readonly #startedAt = performance.now();
  #level: "ok" | "low" | "full" = "ok";
  #freeBytes = 0;
  #knowsState = false;

  constructor(database: string, logger: Logger) {
    this.#database = database;
    this.#logger = logger;
    this.#repairs = new Repairs(database, logger);
  }

  /** To be told of every query that the machine made fail. */
  readonly noteFailure = ({ code }: DatabaseError): void => {
    if (code === "database_damaged") this.#repairs.noteDamage();
    else this.#failedAt.set(code, performance.now());
    // So that the very next write finds room. A failure to measure is told at the next check.
    if (code === "disk_full") this.#measure().catch(() => {});
  };

  conditions(): Condition[] {
    const failed = (code: DatabaseErrorCode) =>
      performance.now() - (this.#failedAt.get(code) ?? -Infinity) < FAILURE_MS;
    const free = `${Math.floor(this.#freeBytes / 1e6)} MB`;
    const found: Condition[] = [];
    const add = (code: string, message: string, fix: string, severity: Condition["severity"] = "error") =>
      found.push({ code, severity, message, fix });

    // A quota fills with no sign in the disk's figures.
    if (this.#level === "full" || failed("disk_full")) {
      add(
        "disk_full",
        "The database's disk is full. The oldest history makes way, and changes may be refused.",
        FREE_SPACE,
      );
    } else if (failed("disk_failed")) {
      add(
        "disk_failed",
        "The database's disk cannot be read or written.",
        "Check the disk, and that it is mounted writable.",
      );
    } else if (this.#level === "low") {
      add("disk_low", `The database's disk has only ${free} free.`, FREE_SPACE, "warning");
    }
    if (failed("database_locked")) {
      add(
        "database_locked",
        "Another program holds the database's write lock, so changes are refused.",
        "End that program's transaction.",
      );
    }
    const { damage } = this.#repairs;
    if (damage) add("database_damaged", damage.message, damage.fix);
    return found;
  }

  /** Resolves, after a first look, to the way to stop. */
  async start<Tables>(parts: Parts<Tables>): Promise<() => Promise<void>> {
    const stopping = new AbortController();
    const { signal } = stopping;
    await this.#measure().catch(() => {});
    const watching = (async () => {
      let lastProblem = "";
      while (!signal.aborted) {
        this.#repairs.tryIfDue(signal, parts.history.recordNotice);
        await this.#tend(parts).catch((err) => {
          if (String(err) !== lastProblem)
            this.#logger.warn({ err }, "Could not look after the database's disk");
          lastProblem = String(err);
        });
        await sleep(CHECK_MS, undefined, { signal }).catch(() => {});
      }
    })();
    return async () => {
      stopping.abort();
      await Promise.all([watching, this.#repairs.settled]);
    };
  }

  async #tend<Tables>({ db, history, onChange }: Parts<Tables>): Promise<void> {
    await this.#measure().finally(() => {
      const conditions = this.conditions();
      // A lock that the last process told of shows here only once a write has given up waiting.
      this.#knowsState ||= conditions.length > 0 || performance.now() - this.#startedAt >= FAILURE_MS;
      if (this.#knowsState) onChange(conditions);
    });
    if (this.#level !== "full") return shareAgain(db);
    // The log is then written from its start again, rather than grown.
    await sql`pragma wal_checkpoint(passive)`.execute(db).catch(() => {});
    await history.freeSpace();
  }

  async #measure(): Promise<void> {
    releaseReserveIfNeeded(this.#database);
    const space = spaceFor(this.#database);
    this.#freeBytes = space.freeBytes;
    this.#level = this.#levelOf(space);
    await keepReserve(this.#database, space);
  }

  #levelOf({ freeBytes, lowBytes, fullBytes }: Space) {
    if (freeBytes < fullBytes * (this.#level === "full" ? CLEARANCE : 1)) return "full";
    return freeBytes < lowBytes * (this.#level === "ok" ? 1 : CLEARANCE) ? "low" : "ok";
  }
}
