import type { EventRow, LogRow } from "@patchbay/srt-toolkit";
import { read } from "../api/tools.ts";
import type { NameOf } from "../endpoint-names.ts";
import { SEVERITY_TONES, type Tone } from "../health/verdict.ts";
import { plainWords } from "../plain-words.ts";
import { type Change, describeChange } from "./change-text.ts";
import { describeEvent } from "./event-text.ts";

export const PAGE_SIZE = 20;
/** The report has no offset, and gives at most this many entries. */
const MOST_REPORTED = 1000;

interface Entry {
  ts: string;
  label: string;
  tone: Tone;
  text: string;
  detail?: string;
}

interface FeedQuery {
  route_id: string | undefined;
  window?: string;
  from?: string;
  to?: string;
  offset: number;
}

/** One page of entries, newest first, and how many there are. */
export type Feed = (query: FeedQuery, nameOf: NameOf) => Promise<{ entries: Entry[]; total: number }>;

type Listing<Key extends string, Row> = Record<Key, (Row & { ts: string })[]> & { meta: { total: number } };

const REPORT_TYPES = {
  outage: { label: "Outage", tone: "bad" },
  fault: { label: "Fault", tone: "warning" },
  switch: { label: "Switch", tone: "warning" },
  change: { label: "Change", tone: "neutral" },
  gateway: { label: "Gateway", tone: "warning" },
} as const;

type Reported = Change & {
  ts: string;
  type: keyof typeof REPORT_TYPES;
  reason?: string;
  route_name: string | null;
};

const GATEWAY_REASONS: Record<string, Partial<Entry>> = {
  reloaded: { tone: "neutral" },
  control_crashed: { label: "Crash", tone: "bad" },
};

const REFUSED = { label: "Refused", tone: "warning" } as const;

function reportEntry(entry: Reported): Entry {
  const { ts, type, text, reason = "" } = entry;
  const told = type === "change" ? describeChange(entry) : { text: plainWords(text) };
  const refused = type === "change" && (entry.details.refused || entry.details.count) ? REFUSED : {};
  return {
    ts,
    ...REPORT_TYPES[type],
    ...told,
    ...refused,
    ...(type === "gateway" && GATEWAY_REASONS[reason]),
  };
}

export const reportFeed =
  (type?: "change"): Feed =>
  async ({ offset, ...query }) => {
    const { timeline, meta } = await read<Listing<"timeline", Reported>>("get_incident_report", {
      ...query,
      type,
      limit: offset + PAGE_SIZE,
    });
    const page = timeline.toReversed().slice(offset);
    const entries = page.map((one) => {
      const entry = reportEntry(one);
      return query.route_id || !one.route_name
        ? entry
        : { ...entry, text: `${one.route_name}: ${entry.text}` };
    });
    return { entries, total: Math.min(meta.total, MOST_REPORTED) };
  };

const SEVERITY_LABELS = { error: "Error", warning: "Warning", info: "Info" };
const bySeverity = (severity: EventRow["severity"]) => ({
  label: SEVERITY_LABELS[severity],
  tone: SEVERITY_TONES[severity],
});

export const eventFeed: Feed = async (query, nameOf) => {
  const { events, meta } = await read<Listing<"events", EventRow>>("get_route_events", {
    ...query,
    limit: PAGE_SIZE,
  });
  const entries = events.map((event) => ({
    ts: event.ts,
    text: describeEvent(event, nameOf),
    ...bySeverity(event.severity),
  }));
  return { entries, total: meta.total };
};

const LOG_SEVERITIES: Record<string, EventRow["severity"]> = { ERROR: "error", WARN: "warning" };

export const logFeed: Feed = async (query, nameOf) => {
  const { logs, meta } = await read<Listing<"logs", LogRow>>("get_route_pipeline_logs", {
    ...query,
    limit: PAGE_SIZE,
  });
  const entries = logs.map(({ ts, level, element, message, dropped_count }) => {
    const leftOut = dropped_count > 0 ? ` (${dropped_count} more left out)` : "";
    const text = `${element ? `${nameOf(element)}: ` : ""}${plainWords(message)}${leftOut}`;
    return { ts, text, ...bySeverity(LOG_SEVERITIES[level] ?? "info") };
  });
  return { entries, total: meta.total };
};
