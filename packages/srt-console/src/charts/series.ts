import type { routeSeriesRows } from "@patchbay/srt-toolkit";

export interface Analytics extends Pick<ReturnType<typeof routeSeriesRows>, "points"> {
  srt_health: { timestamp: string; entity_id: string; rtt_ms?: number; packet_loss_percent?: number }[];
  switches: { ts: string }[];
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

/** Starts at the first point, so that a young route is more than a sliver at the edge. */
export function timeSpan({ points, meta }: Analytics): { min: number; max: number } {
  const max = Date.parse(meta.to);
  return { min: Math.min(Date.parse(points[0]?.timestamp ?? meta.from), max - SHORTEST_SPAN_MS), max };
}

const TICK_MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 240, 360];

/** Up to six round times of the local clock. */
export function timeTicks(min: number, max: number): number[] {
  const minutes = TICK_MINUTES.find((length) => (max - min) / 60_000 <= length * 5) ?? 720;
  const step = minutes * 60_000;
  const offset = new Date(max).getTimezoneOffset() * 60_000;
  const first = Math.ceil((min - offset) / step) * step + offset;
  return Array.from({ length: Math.floor((max - first) / step) + 1 }, (_, index) => first + index * step);
}
