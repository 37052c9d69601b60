// What it takes to write a `Placement`.
export type { Draft, Edit, Interruption } from "./commands/command.ts";
export { interruptionsOf } from "./commands/guard.ts";
export { holdPorts } from "./commands/hold-ports.ts";
export type { Compose, Proposal } from "./commands/proposal.ts";
export { isLoopback, isWildcard } from "./network/hosts.ts";
export type { NetworkOptions } from "./network/network.ts";
export { systemAddresses } from "./network/system.ts";
export type { ListRecordings, PlacedView, Placement } from "./placement.ts";
export { checkPlan } from "./plan/check.ts";
export { groupBy, type Plan, planOf } from "./plan/plan.ts";
export { bootRoutes, holdBackOverdue } from "./reconcile/boot.ts";
export type { Deed, Reconciler } from "./reconcile/reconciler.ts";
export { loadAliases, loadConfig, loadRevision, loadRoutes } from "./store/load.ts";
export { saveConfig } from "./store/save.ts";
export { controlTables } from "./store/tables.ts";
