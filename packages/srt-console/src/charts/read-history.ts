import { read } from "../api/tools.ts";
import { type Period, rangeArgs } from "../period/period.ts";
import type { Analytics } from "./series.ts";

interface Report {
  summary: { outages: number; off_air_ms: number };
  timeline: { ts: string; ended_at: string | null }[];
}

/** A route's series, and the outages that touch the same period. */
export async function readHistory(route_id: string, period: Period): Promise<Analytics> {
  const args = { route_id, ...rangeArgs(period) };
  const [series, { summary, timeline }] = await Promise.all([
    read<Analytics>("get_route_analytics", { ...args, max_points: 300 }),
    read<Report>("get_incident_report", { ...args, type: "outage", limit: 1000 }),
  ]);
  const outages = timeline.map(({ ts, ended_at }) => ({
    from: Date.parse(ts),
    to: Date.parse(ended_at ?? series.meta.to),
  }));
  return { ...series, outages, summary };
}
