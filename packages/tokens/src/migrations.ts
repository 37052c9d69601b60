import { type Kysely, type Migration, Migrator } from "kysely";
import type { TokenTables } from "./token.ts";

const MIGRATIONS: Record<string, Migration> = {
  "0001_tokens": {
    up: (db) =>
      db.schema
        .createTable("tokens")
        .ifNotExists()
        .addColumn("id", "text", (column) => column.primaryKey())
        .addColumn("name", "text", (column) => column.notNull().unique())
        .addColumn("hash", "text", (column) => column.notNull().unique())
        .addColumn("scope", "text", (column) => column.notNull())
        .addColumn("expires_at", "text")
        .addColumn("last_used_at", "text")
        .addColumn("inserted_at", "text", (column) => column.notNull())
        .addColumn("updated_at", "text", (column) => column.notNull())
        .execute(),
  },
};

/** Keeps its own migration table, apart from the host program's. */
export async function migrate(db: Kysely<TokenTables>): Promise<void> {
  const { error } = await new Migrator({
    db,
    provider: { getMigrations: async () => MIGRATIONS },
    migrationTableName: "tokens_migration",
    migrationLockTableName: "tokens_migration_lock",
  }).migrateToLatest();
  if (error instanceof Error && /executed migration .* is missing/.test(error.message)) {
    throw new Error("This database's tokens were written by a newer version. Upgrade to open it.");
  }
  if (error) throw error;
}
