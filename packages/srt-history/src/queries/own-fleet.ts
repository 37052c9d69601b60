import { isoTime } from "@patchbay/wording";
import { sql } from "kysely";
import { type HistoryDb, RUNNING_STATUSES, type Status } from "../storage/tables.ts";
import type { OwnRoute } from "./records.ts";

type Buckets = Record<"from" | "to" | "bucketMs", number>;

/** The stored counts are of all routes, so those of some are worked out from their changes of status. */
export async function ownFleetPoints(db: HistoryDb, routes: OwnRoute[], buckets: Buckets, rangeEnd: number) {
  const { from, to, bucketMs } = buckets;
  const changes = db.selectFrom("history_events").where("event_type", "=", "route_status_change");
  const ranked = (order: "asc" | "desc", group = sql`route_id`) =>
    sql<number>`row_number() over (partition by ${group} order by at ${sql.raw(order)}, id ${sql.raw(order)})`.as(
      "place",
    );
  const firstOf = (rows: typeof changes, place: ReturnType<typeof ranked>) =>
    db
      .selectFrom(rows.select(["route_id", "at", "old_status", "new_status", place]).as("ranked"))
      .selectAll()
      .where("place", "=", 1)
      .orderBy("at", "desc")
      .execute();
  const since = changes.where("at", ">=", from);
  const earlier = await firstOf(changes.where("at", "<", from), ranked("desc"));
  const next = await firstOf(since, ranked("asc"));
  const lasts = await firstOf(
    since.where("at", "<=", rangeEnd),
    ranked("desc", sql`route_id, at - at % ${sql.lit(bucketMs)}`),
  );

  // A route that has not changed for as long as events are kept has none.
  const statuses = new Map<string, Status | null | undefined>([
    ...routes.map(({ id, status }) => [id, status] as const),
    ...next.map((row) => [row.route_id, row.old_status] as const),
    ...earlier.map((row) => [row.route_id, row.new_status] as const),
  ]);
  const points = [];
  for (let start = from; start < to && start <= Date.now(); start += bucketMs) {
    const end = start + bucketMs;
    for (let row = lasts.at(-1); row && row.at < end; row = lasts.at(-1)) {
      statuses.set(row.route_id, row.new_status);
      lasts.pop();
    }
    const counts = Object.fromEntries(
      [...RUNNING_STATUSES, "stopped"].map((status) => [status, 0]),
    ) as Record<Status, number>;
    for (const { id, createdAt } of routes) if (createdAt < end) counts[statuses.get(id) ?? "stopped"] += 1;
    points.push({ timestamp: isoTime(start), ...counts, other: 0 });
  }
  return points;
}
