import { migrate } from "@patchbay/database";
import type { Kysely, Migration } from "kysely";
import { routesMigration } from "./migrations/0001-routes.ts";
import { modelMigration } from "./migrations/0003-model.ts";
import { linkKeyMigration } from "./migrations/0004-link-key.ts";
import { slatesMigration } from "./migrations/0005-slates.ts";
import { schedulesMigration } from "./migrations/0006-schedules.ts";
import { choiceIndexMigration } from "./migrations/0007-choice-index.ts";

const migrations: Record<string, Migration> = {
  "0001_routes": routesMigration,
  // Databases of format 1 list it. History makes those tables itself.
  "0002_history": { up: async () => {} },
  "0003_model": modelMigration,
  "0004_link_key": linkKeyMigration,
  "0005_slates": slatesMigration,
  "0006_schedules": schedulesMigration,
  "0007_choice_index": choiceIndexMigration,
};

/** Brings control's tables up to date, and refuses a database that a newer version has written. */
export function migrateControl<Schema>(db: Kysely<Schema>): Promise<void> {
  return migrate(db, { table: "srt_migrations", migrations });
}
