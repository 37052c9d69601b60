import type { routeSeriesRows } from "@patchbay/srt-toolkit";
import { clockTime, dayAndMonth, hourAndMinute } from "../format.ts";
import type { Span } from "../period/period.ts";

export interface Analytics extends Pick<ReturnType<typeof routeSeriesRows>, "points"> {
  srt_health: { timestamp: string; entity_id: string; rtt_ms?: number; packet_loss_percent?: number }[];
  switches: { ts: string }[];
  outages: Span[];
  summary: { outages: number; off_air_ms: number };
  meta: { from: string; to: string; bucket_ms: number };
}

type Point = { x: number; y: number | null };

/** Points by endpoint id. */
export type Lines = Map<string, Point[]>;

/** The id of the line for whichever source is active. */
export const INPUT = "input";

const SHORTEST_SPAN_MS = 5 * 60_000;

function add(lines: Lines, id: string, timestamp: string, y: number | null | undefined): void {
  const line = lines.get(id) ?? [];
  line.push({ x: Date.parse(timestamp), y: y ?? null });
  lines.set(id, line);
}

/** In bits per second; the gateway counts bytes. */
export function bitrateLines({ points }: Analytics): Lines {
  const lines: Lines = new Map();
  for (const { timestamp, source, destinations } of points) {
    for (const [id, bytes] of Object.entries({ [INPUT]: source, ...destinations })) {
      add(lines, id, timestamp, bytes && bytes * 8);
    }
  }
  return lines;
}

export function linkLines({ srt_health }: Analytics, figure: "rtt_ms" | "packet_loss_percent"): Lines {
  const lines: Lines = new Map();
  for (const row of srt_health) add(lines, row.entity_id, row.timestamp, row[figure]);
  return lines;
}

/** Starts at the first point or outage, so that a young route is more than a sliver at the edge. */
export function timeSpan({ points, outages, meta }: Analytics): Span {
  const [from, to] = [Date.parse(meta.from), Date.parse(meta.to)];
  const first = Math.min(Date.parse(points[0]?.timestamp ?? meta.from), outages[0]?.from ?? to);
  return { from: Math.max(from, Math.min(first, to - SHORTEST_SPAN_MS)), to };
}

const DAY_MINUTES = 1440;
const TICK_MINUTES = [
  0.25,
  0.5,
  1,
  2,
  5,
  10,
  15,
  30,
  60,
  120,
  240,
  360,
  720,
  ...[1, 2, 7, 30].map((days) => days * DAY_MINUTES),
];

/** Round times of the local clock, with at most `most` steps between them. */
export function timeTicks(min: number, max: number, most = 5): number[] {
  const minutes = TICK_MINUTES.find((length) => (max - min) / 60_000 <= length * most) ?? 100 * DAY_MINUTES;
  const step = minutes * 60_000;
  const offset = new Date(max).getTimezoneOffset() * 60_000;
  const first = Math.ceil((min - offset) / step) * step + offset;
  return Array.from({ length: Math.floor((max - first) / step) + 1 }, (_, index) => first + index * step);
}

/** Midnight is named by its day. */
export function tickLabel(time: number, stepMs: number): string {
  if (stepMs < 60_000) return clockTime(time);
  // Across a change to or from summer time, a day's tick is an hour off.
  if (stepMs >= DAY_MINUTES * 60_000) return dayAndMonth(time + 3_600_000);
  return new Date(time).setHours(0, 0, 0, 0) === time ? dayAndMonth(time) : hourAndMinute(time);
}
