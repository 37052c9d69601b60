import { type Kysely, type Migration, Migrator } from "kysely";

export interface GatewayTables {
  logins: { hash: string; seal: string; expires_at: string };
}

const MIGRATIONS: Record<string, Migration> = {
  "0001_logins": {
    up: (db) =>
      db.schema
        .createTable("logins")
        .addColumn("hash", "text", (column) => column.primaryKey())
        .addColumn("seal", "text", (column) => column.notNull())
        .addColumn("expires_at", "text", (column) => column.notNull())
        .execute(),
  },
};

/** The gateway's own tables. The tokens and the toolkit migrate theirs. */
export async function migrateGateway(db: Kysely<GatewayTables>): Promise<void> {
  const { error } = await new Migrator({
    db,
    provider: { getMigrations: async () => MIGRATIONS },
    migrationTableName: "gateway_migration",
    migrationLockTableName: "gateway_migration_lock",
  }).migrateToLatest();
  if (error instanceof Error && /executed migration .* is missing/.test(error.message)) {
    throw new Error("This database was written by a newer version of Patchbay. Upgrade to open it.");
  }
  if (error) throw error;
}
