import { DatabaseSync } from "@photostructure/sqlite";
import { Kysely, SqliteDialect } from "kysely";
import { onTestFinished } from "vitest";

/** Real SQLite behind Kysely, in memory unless given a path. It closes when the test ends. */
export function openSqlite<Tables>(path = ":memory:"): Kysely<Tables> {
  const sqlite = new DatabaseSync(path, { timeout: 5000 });
  const prepare = (sql: string) => {
    const statement = sqlite.prepare(sql);
    return {
      reader: statement.columns().length > 0,
      all: (parameters: readonly unknown[]) => statement.all(...parameters),
      run: (parameters: readonly unknown[]) => statement.run(...parameters),
      iterate: (parameters: readonly unknown[]) => statement.iterate(...parameters),
    };
  };
  const db = new Kysely<Tables>({
    dialect: new SqliteDialect({ database: { prepare, close: () => sqlite.close() } }),
  });
  onTestFinished(() => db.destroy());
  return db;
}
