export { type Change, type Command, type Draft, type Edit, partsOf } from "./commands/command.ts";
export type { NewEndpoint } from "./commands/endpoints.ts";
export * as commands from "./commands/index.ts";
export { describeInterruptions } from "./commands/question.ts";
export { type NewRoute, routeMistakes } from "./commands/routes.ts";
export { type Applied, commandRunner, type Request } from "./commands/run.ts";
export type { WantedEndpoint } from "./commands/set-endpoints.ts";
export { type Control, type ControlOptions, startControl } from "./control.ts";
export { connectionRecords, refusalRecords } from "./health/connections.ts";
export type { RouteHealth, RouteSummary } from "./health/route-health.ts";
export { unknownCallerRecords } from "./health/unknown-callers.ts";
export { maskSecrets } from "./kinds/connect-info.ts";
export { retentionOf } from "./kinds/file/retention.ts";
export { checkLink, describeField, describeLink, linkType, typesFor } from "./kinds/kinds.ts";
export { type Instructions, PROGRAMS } from "./kinds/shared/far-end.ts";
export type { Input } from "./kinds/shared/input.ts";
export { optionKey } from "./kinds/shared/option.ts";
export { optionsTaken, readOptionValues } from "./kinds/shared/option-values.ts";
export { linkFromUrl } from "./kinds/url.ts";
export * from "./model/actor.ts";
export type { Alias, AliasSettings, Config, Tag } from "./model/config.ts";
export * from "./model/control-error.ts";
export type { Finding } from "./model/finding.ts";
export type { Link, LinkDraft, LinkField, LinkFields, OptionValues } from "./model/link.ts";
export {
  type Annotations,
  DIRECTIONS,
  type Direction,
  type Endpoint,
  type EndpointSettings,
  endpointLabel,
  endpointsOf,
  MAX_ENDPOINTS,
  ROUTE_DEFAULTS,
  type Route,
  type RouteSettings,
  requireEndpoint,
} from "./model/route.ts";
export type { Schedule } from "./model/schedule.ts";
export { assertUnlimited, beyondLimit } from "./model/sight.ts";
export { activeSourceId, endpointState, liveEndpoint, type RouteView } from "./model/view.ts";
export { freePorts } from "./network/free-ports.ts";
export { canonicalHost, tidyHost } from "./network/hosts.ts";
export { Network } from "./network/network.ts";
export { listSystemInterfaces } from "./network/system.ts";
export { groupBy } from "./plan/plan.ts";
export type { ListedRecording } from "./recordings/recordings.ts";
export { hasPassed, readSchedule } from "./schedule/read.ts";
export { scheduleStatus } from "./schedule/status.ts";
export { loadBreaks } from "./scheduler/breaks.ts";
export { THE_SCHEDULE } from "./scheduler/follow.ts";
export { findRouteId } from "./store/load.ts";
export { migrateControl } from "./store/migrate.ts";
export { type CatalogEntry, catalogVersion, listBinds, loadCatalog } from "./stored.ts";
export { controlWithin } from "./within.ts";
