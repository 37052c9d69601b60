import type { Span } from "../period/period.ts";

/** Six of the finest points that are kept, and all that is kept at all. */
const SHORTEST_MS = 60_000;
const LONGEST_MS = 30 * 86_400_000;

/** The nearest span that is worth showing: in whole seconds, not too short or long, and not in the future. */
export function bounded({ from, to }: Span, now: number): Span {
  const seconds = (ms: number) => Math.round(ms / 1000) * 1000;
  const length = seconds(Math.min(Math.max(to - from, SHORTEST_MS), LONGEST_MS));
  const end = seconds(Math.min((from + to + length) / 2, now));
  return { from: end - length, to: end };
}

/** The part of a span between two places, where 0 is its start and 1 its end. They may lie outside it. */
export const partOf = ({ from, to }: Span, start: number, end: number): Span => ({
  from: from + (to - from) * start,
  to: from + (to - from) * end,
});

/** What each button and key makes of a span, as the arguments of `partOf`. */
export const MOVES = {
  Earlier: [-0.5, 0.5],
  "Zoom in": [0.25, 0.75],
  "Zoom out": [-0.5, 1.5],
  Later: [0.5, 1.5],
} as const;

/** Where a finger or the mouse went down and where it is now, as places in the span. */
export interface Stroke {
  start: number;
  end: number;
}

const inside = (place: number) => Math.min(1, Math.max(0, place));

/** One stroke selects what it crossed. Two are a pinch, which keeps each time under its finger. */
export function partFor([first, second]: Stroke[]): [number, number] | undefined {
  if (!first) return undefined;
  if (!second) return [inside(Math.min(first.start, first.end)), inside(Math.max(first.start, first.end))];
  const scale = (second.start - first.start) / (second.end - first.end);
  if (!(scale > 0 && Number.isFinite(scale))) return undefined;
  const start = first.start - first.end * scale;
  return [start, start + scale];
}
