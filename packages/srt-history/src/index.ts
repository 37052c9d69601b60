export { type AuditActor, type AuditEntry, writeAudit } from "./events/audit.ts";
export { endAtBackup } from "./events/end-at-backup.ts";
export type {
  AirChange,
  FaultChange,
  Follower,
  Incident,
  Notice,
  ScheduleAlarm,
} from "./events/incidents.ts";
export type { Takeover } from "./events/moves.ts";
export type { Failure } from "./failures/failures.ts";
export { HistoryError } from "./failures/history-error.ts";
export {
  MEASUREMENTS,
  type Measurement,
  type MetricsQuery,
  type MetricsStore,
  type Sample,
} from "./metrics/metrics-store.ts";
export { createSqlMetricsStore } from "./metrics/sql-store.ts";
export { EVENT_LIMITS, STATUS_LIMITS } from "./queries/events.ts";
export { bytesOf, RESULT_BYTES } from "./queries/fit.ts";
export { LOG_LIMITS } from "./queries/logs.ts";
export { parseTime } from "./queries/parse-time.ts";
export type { routeSeriesRows } from "./queries/route-series.ts";
export { type History, type HistoryOptions, startHistory } from "./start-history.ts";
export { migrateHistory } from "./storage/migrations.ts";
export {
  type AuditRow,
  EVENT_TYPES,
  type EventRow,
  type LogRow,
  RUNNING_STATUSES,
} from "./storage/tables.ts";
