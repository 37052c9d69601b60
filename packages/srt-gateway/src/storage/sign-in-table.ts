import type { Migration } from "kysely";

export interface SignInTables {
  /** All that the OAuth server keeps: clients, sign-ins under way, grants, codes and tokens. */
  sign_in_records: {
    /** Of the kind and the id, since most ids are secrets. */
    hash: string;
    kind: string;
    payload: string;
    /** The listed token that stands for the grant. The record is deleted with it. */
    token_id: string | null;
    /** The address that made it, for as long as no user has vouched for it. */
    stranger: string | null;
    consumed_at: string | null;
    expires_at: string;
  };
}

/** It refers to the tokens' table, so it is migrated after that, and apart from the gateway's others. */
export const SIGN_IN_MIGRATIONS: Record<string, Migration> = {
  "0001_records": {
    async up({ schema }) {
      await schema
        .createTable("sign_in_records")
        .addColumn("hash", "text", (column) => column.primaryKey())
        .addColumn("kind", "text", (column) => column.notNull())
        .addColumn("payload", "text", (column) => column.notNull())
        .addColumn("token_id", "text", (column) => column.references("tokens.id").onDelete("cascade"))
        .addColumn("stranger", "text")
        .addColumn("consumed_at", "text")
        .addColumn("expires_at", "text", (column) => column.notNull())
        .execute();
      for (const column of ["token_id", "stranger"])
        await schema.createIndex(`sign_in_records_${column}`).on("sign_in_records").column(column).execute();
    },
  },
};
