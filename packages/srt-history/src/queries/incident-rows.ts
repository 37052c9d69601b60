import { sql } from "kysely";
import type { HistoryDb } from "../storage/tables.ts";
import type { Range } from "./range.ts";

export interface IncidentQuery {
  range: Range;
  /** All routes when null. */
  routeId: string | null;
  /** How many of the newest rows to read. The totals count them all. */
  limit: number;
}

/** The outages that touch the range. One that goes on counts until now. */
export async function readOutages(db: HistoryDb, { range, routeId, limit }: IncidentQuery) {
  const now = Date.now();
  const end = sql<number>`coalesce(ended_at, ${now})`;
  let query = db.selectFrom("history_outages").where("at", "<=", range.to).where(end, ">=", range.from);
  if (routeId) query = query.where("route_id", "=", routeId);
  const overlap = sql`(case when ${end} < ${range.to} then ${end} else ${range.to} end)
    - (case when at > ${range.from} then at else ${range.from} end)`;
  const shareOffAir = sql`1 - 1.0 * on_air_ms / nullif(${end} - at, 0)`;
  const totals = await query
    .select(({ fn }) => [fn.countAll().as("rows"), fn.sum("occurrences").as("count")])
    .select(sql`sum((${overlap}) * (${shareOffAir}))`.as("offAirMs"))
    .executeTakeFirstOrThrow();
  const rows = await query.selectAll().orderBy("at", "desc").limit(limit).execute();
  return {
    rows: rows.map((row) => ({
      ...row,
      offAirMs: Math.max(0, (row.ended_at ?? now) - row.at - row.on_air_ms),
    })),
    total: Number(totals.rows),
    count: Number(totals.count),
    offAirMs: Math.round(Number(totals.offAirMs)),
  };
}

export async function readSwitches(db: HistoryDb, { range, routeId, limit }: IncidentQuery) {
  let query = db
    .selectFrom("history_events")
    .where("event_type", "=", "source_switch")
    .where("at", ">=", range.from)
    .where("at", "<=", range.to);
  if (routeId) query = query.where("route_id", "=", routeId);
  const totals = await query
    .select(({ fn }) => [fn.countAll().as("rows"), fn.sum("occurrences").as("count")])
    .executeTakeFirstOrThrow();
  const rows = await query.selectAll().orderBy("at", "desc").orderBy("id", "desc").limit(limit).execute();
  return { rows, total: Number(totals.rows), count: Number(totals.count) };
}
