import { isoTime, SECOND } from "@patchbay/wording";
import { sql } from "kysely";
import { readCheckpoints } from "../storage/checkpoint.ts";
import { routeCountOf } from "../storage/fleet.ts";
import { type FleetRow, type HistoryDb, RUNNING_STATUSES } from "../storage/tables.ts";
import { bucketsOver, pointLimit } from "./buckets.ts";
import { ownFleetPoints } from "./own-fleet.ts";
import { type RangeArgs, rangeMeta, resolveRange } from "./range.ts";
import type { Records } from "./records.ts";

/** A node that runs a route writes its checkpoint every few seconds. */
const SILENCE_MS = 30 * SECOND;

/** How many routes were in each status at the end of each bucket. Buckets still to come are left out. */
export async function readFleetSeries({ db, nodeName, own }: Records, args: RangeArgs) {
  const range = resolveRange(args);
  const { from, to, bucketMs } = bucketsOver(range, pointLimit());
  const meta = { ...rangeMeta(range), bucket_ms: bucketMs };
  if (own)
    return { points: await ownFleetPoints(db, [...own.values()], { from, to, bucketMs }, range.to), meta };
  const rows = await readLastCounts(db, { from, to: range.to, bucketMs });
  // Nobody has written the end of the routes that a dead node still holds.
  const silentSince = new Map<string, number>();
  for (const [node, { at }] of await readCheckpoints(db).catch(() => []))
    if (node !== nodeName && at < Date.now() - SILENCE_MS) silentSince.set(node, at);

  const points = [];
  const byNode = new Map<string, FleetRow>();
  let routeCount = 0;
  for (let start = from; start < to && start <= Date.now(); start += bucketMs) {
    const end = start + bucketMs;
    for (let row = rows.at(-1); row && row.at < end; row = rows.at(-1)) {
      byNode.set(row.node, row);
      routeCount = routeCountOf(row);
      rows.pop();
    }
    const alive = [...byNode].filter(([node]) => end <= (silentSince.get(node) ?? end));
    const counts = RUNNING_STATUSES.map(
      (status) => [status, alive.reduce((sum, [, row]) => sum + row[status], 0)] as const,
    );
    const stopped = Math.max(0, routeCount - counts.reduce((sum, [, count]) => sum + count, 0));
    points.push({ timestamp: isoTime(start), ...Object.fromEntries(counts), stopped, other: 0 });
  }
  return { points, meta };
}

/** Each node's last row in each bucket and before the first, newest first. */
function readLastCounts(db: HistoryDb, { from, to, bucketMs }: Record<"from" | "to" | "bucketMs", number>) {
  const lastTimes = db
    .selectFrom("history_fleet")
    .select(({ fn }) => ["node as of_node", fn.max("at").as("last")])
    .groupBy("node");
  const lastOfEachBucket = lastTimes
    .where("at", ">=", from)
    .where("at", "<=", to)
    .groupBy(sql`at - at % ${sql.lit(bucketMs)}`);
  return db
    .selectFrom(lastOfEachBucket.unionAll(lastTimes.where("at", "<", from)).as("times"))
    .innerJoin("history_fleet", (join) => join.onRef("node", "=", "of_node").onRef("at", "=", "last"))
    .selectAll("history_fleet")
    .orderBy("at", "desc")
    .execute();
}
