import type { Migration } from "kysely";

/** Without it, deleting an endpoint reads every route's choice. */
export const choiceIndexMigration: Migration = {
  up: ({ schema }) =>
    schema
      .createIndex("source_choices_by_source")
      .ifNotExists()
      .on("source_choices")
      .column("source_id")
      .execute(),
};
