import type { Migration } from "kysely";

export const MIGRATIONS: Record<string, Migration> = {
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
  "0002_owners_and_tags": {
    // SQLite can only drop the rule that names are unique by making the table again.
    async up(db) {
      await db.schema
        .createTable("owned_tokens")
        .addColumn("id", "text", (column) => column.primaryKey())
        .addColumn("name", "text", (column) => column.notNull())
        .addColumn("hash", "text", (column) => column.notNull().unique())
        .addColumn("scope", "text", (column) => column.notNull())
        .addColumn("expires_at", "text")
        .addColumn("last_used_at", "text")
        .addColumn("inserted_at", "text", (column) => column.notNull())
        .addColumn("updated_at", "text", (column) => column.notNull())
        .addColumn("owner", "text", (column) => column.notNull().defaultTo(""))
        .addColumn("tags", "text")
        .addColumn("client", "text")
        .addUniqueConstraint("tokens_owner_name", ["owner", "name"])
        .execute();
      const kept = ["id", "name", "hash", "scope", "expires_at", "last_used_at", "inserted_at", "updated_at"];
      await db
        .insertInto("owned_tokens")
        .columns(kept)
        .expression(db.selectFrom("tokens").select(kept))
        .execute();
      await db.schema.dropTable("tokens").execute();
      await db.schema.alterTable("owned_tokens").renameTo("tokens").execute();
    },
  },
};
