import { DatabaseError } from "@patchbay/database";
import { sqliteDialect } from "@patchbay/database/sqlite";
import type { Logger } from "@patchbay/srt-toolkit";
import type { TokenStore } from "@patchbay/tokens";
import { type Dialect, Kysely, type LogEvent, sql } from "kysely";
import pRetry from "p-retry";
import { codeOf } from "../errors.ts";
import { openGatewayTokens } from "../people/gateway-tokens.ts";
import { peopleDb } from "../people/tables.ts";
import { type UserStore, userStore } from "../people/users.ts";
import { releaseReserveIfNeeded } from "./disk.ts";
import { type Location, nameOf } from "./location.ts";
import type { GatewayTables } from "./migrations.ts";
import { notingRevocations, notingUsers } from "./revoked-tokens.ts";
import { migrateTables } from "./schema.ts";
import { sharedSecret } from "./shared-secret.ts";
import { behindLinks, openForWriting } from "./sqlite-file.ts";

export interface Storage {
  db: Kysely<GatewayTables>;
  /** What to call it in a message. */
  name: string;
  tokens: TokenStore;
  users: UserStore;
  /** The one value of a secret for all who share the database. The first to ask generates it. */
  secret(name: string, generate: () => string): Promise<string>;
  close(): Promise<void>;
}

interface StorageOptions {
  logger?: Logger;
  /** Hears of each query that the machine made fail. With it, the caller is left to migrate what could not be. */
  onFailure?(error: DatabaseError): void;
}

/** Opens the database and brings it up to date. It throws for one that a newer version wrote. */
export async function openStorage(location: Location, options: StorageOptions = {}): Promise<Storage> {
  const { logger, onFailure } = options;
  function log(event: LogEvent): void {
    if (event.level === "error" && event.error instanceof DatabaseError) onFailure?.(event.error);
  }
  const isFile = typeof location === "string";
  const dialect = isFile ? openFile(location) : await openServer(location.url, options);
  const db = new Kysely<GatewayTables>({ dialect, log });
  try {
    if (isFile) await migrateTables(db, { lenient: onFailure !== undefined });
    const tokens = await openGatewayTokens(peopleDb(db), logger);
    return {
      db,
      name: await nameOf(location),
      tokens: isFile ? notingRevocations(tokens, behindLinks(location), logger) : tokens,
      users: isFile ? notingUsers(peopleDb(db), behindLinks(location), logger) : userStore(peopleDb(db)),
      secret: (name, generate) => sharedSecret(db, name, generate),
      close() {
        tokens.close();
        return db.destroy();
      },
    };
  } catch (error) {
    await db.destroy();
    throw error;
  }
}

function openFile(path: string): Dialect {
  releaseReserveIfNeeded(path);
  return sqliteDialect(openForWriting(path));
}

async function openServer(url: string, { onFailure }: StorageOptions): Promise<Dialect> {
  const { postgresDialect, withPostgres } = await import("./postgres.ts");
  // A migration may meet a running node's transaction head on, and be the one that PostgreSQL ends.
  const shouldRetry = ({ error }: { error: Error }) => codeOf(error) === "database_locked";
  await withPostgres(url, (db) => pRetry(() => migrateTables(db), { retries: 3, shouldRetry }));
  return postgresDialect({ url, onFailure });
}

export async function withStorage<T>(location: Location, use: (storage: Storage) => Promise<T>): Promise<T> {
  const storage = await openStorage(location);
  return use(storage).finally(storage.close);
}

/** Lets other processes in again, if the database was opened on a full disk. */
export function shareAgain<Tables>(db: Kysely<Tables>): Promise<void> {
  return db.connection().execute(async (one) => {
    const { rows } = await sql<{ locking_mode: string }>`pragma main.locking_mode`.execute(one);
    if (rows[0]?.locking_mode !== "exclusive") return;
    for (const setting of ["journal_mode = delete", "locking_mode = normal", "journal_mode = wal"]) {
      await sql`pragma ${sql.raw(setting)}`.execute(one);
    }
  });
}
