import { DatabaseError, migrate } from "@patchbay/database";
import { sqliteDialect } from "@patchbay/database/sqlite";
import { migrateSrtDatabase } from "@patchbay/srt-toolkit";
import { openTokenStore } from "@patchbay/tokens";
import { DatabaseSync } from "@photostructure/sqlite";
import { Kysely, sql } from "kysely";
import { type GatewayTables, MIGRATION_TABLE, MIGRATIONS } from "./migrations.ts";
import { SIGN_IN_MIGRATIONS } from "./sign-in-table.ts";

type Database = Kysely<GatewayTables>;

/** Brings every table up to date. With `lenient`, a failure of the machine in the routes' or the history's passes. */
export async function migrateTables(db: Database, { lenient = false } = {}): Promise<void> {
  await migrate(db, { table: MIGRATION_TABLE, migrations: MIGRATIONS });
  await migrateSrtDatabase(db).catch((error) => {
    // It may be only the history's tables, without which the routes can run.
    if (!(lenient && error instanceof DatabaseError)) throw error;
  });
  (await openTokenStore({ db })).close();
  await migrate(db, { table: "sign_in_migration", migrations: SIGN_IN_MIGRATIONS });
}

export interface Schema {
  /** The tables that hold data, each after those that it refers to. */
  tables: string[];
  /** The migrations that each table of migrations lists. */
  migrations: Map<string, string[]>;
}

let known: Promise<Schema> | undefined;

/** What this version's migrations make, found by running them, so that no list of tables can fall behind. */
export const knownSchema = (): Promise<Schema> => (known ??= readKnownSchema());

async function readKnownSchema(): Promise<Schema> {
  const db: Database = new Kysely({ dialect: sqliteDialect(new DatabaseSync(":memory:")) });
  await migrateTables(db);
  const names = (await db.introspection.getTables()).map(({ name }) => name);
  const migrations = new Map<string, string[]>();
  for (const name of names) if (names.includes(`${name}_lock`)) migrations.set(name, await namesIn(db, name));

  const tables = new Set<string>();
  async function add(table: string): Promise<void> {
    const parents = sql<{ name: string }>`select "table" as name from pragma_foreign_key_list(${table})`;
    for (const { name } of (await parents.execute(db)).rows) if (name !== table) await add(name);
    tables.add(table);
  }
  for (const name of names) if (!migrations.has(name.replace(/_lock$/, ""))) await add(name);
  await db.destroy();
  return { tables: [...tables], migrations };
}

async function namesIn(db: Database, table: string): Promise<string[]> {
  return (await sql<{ name: string }>`select name from ${sql.table(table)}`.execute(db)).rows.map(
    ({ name }) => name,
  );
}

export async function postgresTables(db: Database): Promise<string[]> {
  const tables = sql<{
    name: string;
  }>`select tablename as name from pg_tables where schemaname = current_schema()`;
  return (await tables.execute(db)).rows.map(({ name }) => name);
}

/** How the tables of a PostgreSQL compare with this version's. It changes nothing. */
export async function schemaAge(db: Database): Promise<"empty" | "older" | "current" | "newer"> {
  const present = await postgresTables(db);
  if (present.length === 0) return "empty";
  let isOlder = false;
  for (const [table, ours] of (await knownSchema()).migrations) {
    const applied = present.includes(table) ? await namesIn(db, table) : [];
    if (applied.some((name) => !ours.includes(name))) return "newer";
    isOlder ||= applied.length < ours.length;
  }
  return isOlder ? "older" : "current";
}
