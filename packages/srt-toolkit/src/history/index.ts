export type { Measurement, MetricsQuery, MetricsStore, Sample } from "./metrics/metrics-store.ts";
export { MEASUREMENTS } from "./metrics/metrics-store.ts";
export { createSqlMetricsStore } from "./metrics/sql-store.ts";
export { historyMigration } from "./migration.ts";
export { type AuditEntry, writeAudit } from "./recording/audit.ts";
export { type History, startHistory } from "./start-history.ts";
