import type { Migration } from "kysely";

export const schedulesMigration: Migration = {
  up: ({ schema }) =>
    schema
      .createTable("schedule_versions")
      .addColumn("route_id", "text", (column) => column.notNull())
      .addColumn("revision", "integer", (column) => column.notNull())
      .addColumn("since", "text", (column) => column.notNull())
      .addColumn("schedule", "text")
      .addPrimaryKeyConstraint("schedule_versions_key", ["route_id", "revision"])
      .execute(),
};
