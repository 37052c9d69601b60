import type { DatabaseSyncInstance } from "@photostructure/sqlite";
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  SqliteAdapter,
  type SqliteDatabase,
  SqliteDriver,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from "kysely";

class ImmediateDriver extends SqliteDriver {
  // A plain BEGIN that reads and then writes fails at once, without waiting, if the CLI wrote in between.
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw("begin immediate"));
  }
}

class TransactionalAdapter extends SqliteAdapter {
  // Migrations then run in one transaction: neither a kill nor a second process leaves half of one.
  override get supportsTransactionalDdl(): boolean {
    return true;
  }
}

/** Kysely's SQLite dialect, for a file that several processes share. */
export function sqliteDialect(sqlite: DatabaseSyncInstance): Dialect {
  const database: SqliteDatabase = {
    close() {
      // The driver closes only once its statements are collected, so SQLite's own last checkpoint may never run.
      sqlite.exec("pragma busy_timeout = 0; pragma wal_checkpoint(truncate)");
      sqlite.close();
    },
    get inTransaction() {
      return sqlite.isTransaction;
    },
    prepare(sql) {
      const statement = sqlite.prepare(sql);
      return {
        reader: statement.columns().length > 0,
        all: (parameters) => statement.all(...parameters),
        run: (parameters) => statement.run(...parameters),
        iterate: (parameters) => statement.iterate(...parameters),
      };
    },
  };
  return {
    createDriver: () => new ImmediateDriver({ database }),
    createAdapter: () => new TransactionalAdapter(),
    createQueryCompiler: () => new SqliteQueryCompiler(),
    createIntrospector: (db) => new SqliteIntrospector(db),
  };
}
