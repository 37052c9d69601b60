export {
  type AccessLevel,
  type CatalogEntry,
  ControlError,
  type Instructions,
  listBinds,
  type RouteHealth,
  type RouteSummary,
  scopesFor,
} from "@patchbay/srt-control";
export {
  type AuditEntry,
  createSqlMetricsStore,
  type EventRow,
  type LogRow,
  MEASUREMENTS,
  type Measurement,
  type MetricsQuery,
  type MetricsStore,
  type routeSeriesRows,
  type Sample,
  writeAudit,
} from "@patchbay/srt-history";
export { folded } from "./define/names.ts";
export { DEFAULT_TOOLSETS } from "./define/toolsets.ts";
export { INSTRUCTIONS } from "./guides/prompts.ts";
export { auditedAs } from "./hydra/audit.ts";
export { unknownToolFailure } from "./hydra/envelope.ts";
export type { PastedUrl } from "./hydra/form-url.ts";
export type { EndpointForm, FormInput } from "./hydra/forms.ts";
export type { routeRecord } from "./hydra/route.ts";
export type { Logger } from "./logger.ts";
export { clearProtection, migrateSrtDatabase } from "./stored.ts";
export { type SrtToolkit, type SrtToolkitOptions, startSrtToolkit } from "./toolkit.ts";
export type { Condition, FleetHealth } from "./tools/health.ts";
