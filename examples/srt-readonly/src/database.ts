import { DatabaseSync } from "@photostructure/sqlite";
import { Kysely, SqliteDialect } from "kysely";

/** A database in memory, so that the config file alone says what runs. */
export function openDatabase(): Kysely<unknown> {
  const sqlite = new DatabaseSync(":memory:", { enableForeignKeyConstraints: true });
  function prepare(sql: string) {
    const statement = sqlite.prepare(sql);
    return {
      reader: statement.columns().length > 0,
      all: (values: readonly unknown[]) => statement.all(...values),
      run: (values: readonly unknown[]) => statement.run(...values),
      iterate: (values: readonly unknown[]) => statement.iterate(...values),
    };
  }
  return new Kysely({ dialect: new SqliteDialect({ database: { prepare, close: () => sqlite.close() } }) });
}
