import { DAY, HOUR, MINUTE } from "@patchbay/wording";
import { clockTime, dateTime } from "../format.ts";

/** Those with a `window` end at the gateway's own now, whatever this browser's clock says. */
export const PRESETS = {
  "30m": { label: "30 min", ms: 30 * MINUTE, window: "last_30_min" },
  "1h": { label: "1 h", ms: HOUR, window: "last_hour" },
  "6h": { label: "6 h", ms: 6 * HOUR, window: "last_6_hour" },
  "24h": { label: "24 h", ms: DAY, window: "last_24_hour" },
  "7d": { label: "7 d", ms: 7 * DAY },
  "30d": { label: "30 d", ms: 30 * DAY },
  all: { label: "All", ms: Number.POSITIVE_INFINITY },
};

export type Preset = keyof typeof PRESETS;

/** Epoch milliseconds. */
export interface Span {
  from: number;
  to: number;
}

/** A preset moves on with the clock, and a span stands still. */
export type Period = Preset | Span;

export const isSpan = (period: Period): period is Span => typeof period === "object";

const iso = (time: number) => new Date(time).toISOString().replace(".000", "");

/** As the address holds it. */
export const periodParams = (period: Period): Record<string, string> =>
  isSpan(period) ? { from: iso(period.from), to: iso(period.to) } : { period };

/** Null where the address names no period, and undefined where it names one that cannot be read. */
export function readPeriod(params: URLSearchParams, presets: Preset[]): Period | null | undefined {
  if (params.has("from") || params.has("to")) {
    // The plus of an offset that was typed into an address arrives as a space.
    const timeOf = (name: string) =>
      Date.parse(params.get(name)?.replace(/(:\d\d(?:\.\d+)?) (?=\d\d:?\d\d$)/, "$1+") ?? "");
    const span = { from: timeOf("from"), to: timeOf("to") };
    return span.from < span.to ? span : undefined;
  }
  return params.has("period") ? presets.find((preset) => preset === params.get("period")) : null;
}

/** As the tools take it. */
export function rangeArgs(period: Period): { window?: string; from?: string; to?: string } {
  if (isSpan(period)) return periodParams(period);
  if (period === "all") return {};
  const preset = PRESETS[period];
  return "window" in preset ? { window: preset.window } : { from: iso(Date.now() - preset.ms) };
}

export function describeSpan({ from, to }: Span): string {
  const isOneDay = new Date(from).toDateString() === new Date(to).toDateString();
  return `${dateTime(from)} to ${isOneDay ? clockTime(to) : dateTime(to)}`;
}

/** How often to ask again. What is long or over changes slowly, and costs more to read. */
export function refreshMs(period: Period, usual: number): number {
  const isSlow = isSpan(period) ? period.to < Date.now() - MINUTE : PRESETS[period].ms > 6 * HOUR;
  return isSlow ? 30_000 : usual;
}
