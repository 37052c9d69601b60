import type { RouteStatus } from "@patchbay/srt-engine";
import type { Kysely } from "kysely";

export const RUNNING_STATUSES = ["processing", "starting", "reconnecting", "restarting", "failed"] as const;
export type Status = RouteStatus | "stopped";

export const EVENT_TYPES = [
  "route_status_change",
  "source_switch",
  "pipeline_reconnecting",
  "pipeline_failed",
  "source_probe_failed",
  "node_change",
] as const;

/** The `route_id` of events of the type `gateway`, which concern no one route. */
export const GATEWAY = "*";

/** Times are epoch milliseconds. `id` orders the rows of one millisecond. */
export interface EventRow {
  route_id: string;
  at: number;
  id: number;
  event_type: (typeof EVENT_TYPES)[number] | "gateway";
  severity: "info" | "warning" | "error";
  message: string;
  source_id?: string | null;
  from_source_id?: string | null;
  to_source_id?: string | null;
  reason?: string | null;
  old_status?: Status | null;
  new_status?: Status | null;
  details_json: string;
  /** How many events the row stands for: more than one where the flood limit folded them. */
  occurrences: number;
}

export interface LogRow {
  route_id: string;
  at: number;
  id: number;
  level: string;
  category: string;
  message: string;
  element: string | null;
  pid: number | null;
  dropped_count: number;
}

export interface OutageRow {
  route_id: string;
  at: number;
  ended_at: number | null;
  ended_by: "recovered" | "stopped" | null;
  cause: string;
  /** The source that was lost, where a source is the cause. */
  source_id: string | null;
  /** More than one where the flood limit folded a run of outages; `on_air_ms` is the time between them. */
  occurrences: number;
  on_air_ms: number;
  /** The node that follows it. A single gateway's name is the empty one. */
  node?: string;
}

/** What can go wrong on a route without taking it off air. */
export type FaultKind =
  "taker_lost" | "no_receiver" | "backup_dead" | "source_impaired" | "black" | "frozen" | "silent";

/** The `endpoint_id` of a span that concerns no one endpoint. */
export const WHOLE_ROUTE = "";

/** A length of time for which a route or an endpoint was in service, or had a fault. */
export interface SpanRow extends Pick<OutageRow, "route_id" | "at" | "ended_at" | "ended_by" | "node"> {
  id: number;
  endpoint_id: string;
  /** `unwatched` is a time in which a fault of the picture or the sound would have been missed. It is never open. */
  kind: FaultKind | "in_service" | "unwatched";
  /** Null for what is no news, such as the first dial after a start. Only availability counts that. */
  cause: string | null;
  /** More than one where a fault came and went. The last began at `since`, and `well_ms` lay between them. */
  occurrences: number;
  since: number;
  well_ms: number;
}

export interface AuditRow {
  at: number;
  id: number;
  actor: string;
  /** Both are null where only a name was recorded, as in format 1. */
  actor_id: string | null;
  actor_kind: "person" | "token" | "command" | "program" | "schedule" | null;
  action: string;
  route_id: string | null;
  details_json: string;
}

/** How many of a node's routes were in each status at the end of the slot that begins at `at`, and until the next row. */
export type FleetRow = Record<"at" | Status, number>;

interface HistoryTables {
  history_events: EventRow;
  history_logs: LogRow;
  history_outages: OutageRow;
  history_spans: SpanRow;
  /** `forwarded` is 1 once a node has taken the row to send to a log server. */
  history_audit: AuditRow & { forwarded?: 1 | null };
  history_fleet: FleetRow & { node: string };
  history_names: { id: string; name: string; removed_at: number | null };
  /** What a route or an endpoint was called up to the time `at`. */
  history_former_names: { id: string; at: number; name: string };
  /** Word for a node that another took a route from it, at that time. */
  history_moves: { node: string; route_id: string; at: number };
  /** Each node's last `Checkpoint`. */
  history_heartbeat: { node: string; at: number; running_json: string; state_json: string | null };
}

export type HistoryDb = Kysely<HistoryTables>;

/** Splits rows so that no statement passes the database's limit on parameters. */
export function* inBatches<T>(rows: readonly T[], size = 500): Generator<T[]> {
  for (let start = 0; start < rows.length; start += size) yield rows.slice(start, start + size);
}
