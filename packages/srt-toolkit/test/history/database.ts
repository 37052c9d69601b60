import { openSqlite } from "@patchbay/test-support";
import { historyMigration } from "../../src/history/migration.ts";

export async function historyDatabase() {
  const db = openSqlite();
  await historyMigration.up(db);
  return db;
}
