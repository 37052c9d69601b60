import type { Migration } from "kysely";
import type { PeopleTables } from "../people/tables.ts";

export interface GatewayTables extends PeopleTables {
  /** One with no user is the first admin's. */
  logins: { hash: string; seal: string; expires_at: string; user_id: string | null; wall: 0 | 1 | null };
  /** What the nodes of a cluster must have in common. A single gateway keeps its secrets in files. */
  gateway_secrets: { name: string; secret: string };
  /** The reply to each request that may be repeated. It has none until the request has succeeded. */
  replies: { id: string; sealed: string | null; expires_at: string };
}

export const MIGRATION_TABLE = "gateway_migration";

/** The gateway's own tables. The tokens and the toolkit migrate theirs. */
export const MIGRATIONS: Record<string, Migration> = {
  "0001_logins": {
    up: (db) =>
      db.schema
        .createTable("logins")
        .addColumn("hash", "text", (column) => column.primaryKey())
        .addColumn("seal", "text", (column) => column.notNull())
        .addColumn("expires_at", "text", (column) => column.notNull())
        .execute(),
  },
  "0002_login_credentials": {
    up: (db) =>
      db.schema
        .createTable("login_credentials")
        .addColumn("salt", "text", (column) => column.notNull())
        .addColumn("hash", "text", (column) => column.notNull())
        .execute(),
  },
  "0003_secrets": {
    up: (db) =>
      db.schema
        .createTable("gateway_secrets")
        .addColumn("name", "text", (column) => column.primaryKey())
        .addColumn("secret", "text", (column) => column.notNull())
        .execute(),
  },
  "0004_users": {
    async up(db) {
      await db.schema
        .createTable("users")
        .addColumn("id", "text", (column) => column.primaryKey())
        .addColumn("name", "text", (column) => column.notNull())
        .addColumn("name_key", "text", (column) => column.notNull().unique())
        .addColumn("role", "text", (column) => column.notNull())
        .addColumn("tag_ids", "text")
        .addColumn("password_hash", "text", (column) => column.notNull())
        .addColumn("inserted_at", "text", (column) => column.notNull())
        .addColumn("updated_at", "text", (column) => column.notNull())
        .execute();
      await db.schema.alterTable("logins").addColumn("user_id", "text").execute();
      await db.schema.alterTable("logins").addColumn("wall", "integer").execute();
      await db.schema.alterTable("login_credentials").addColumn("name", "text").execute();
    },
  },
  "0005_replies": {
    up: (db) =>
      db.schema
        .createTable("replies")
        .addColumn("id", "text", (column) => column.primaryKey())
        .addColumn("sealed", "text")
        .addColumn("expires_at", "text", (column) => column.notNull())
        .execute(),
  },
};
