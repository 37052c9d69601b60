import type { RouteHealth, RouteSummary, routeRecord } from "@patchbay/srt-toolkit";

export type Route = ReturnType<typeof routeRecord>;
export type Endpoint = Route["sources"][number];
export type EndpointKind = "source" | "destination";

export type SourceHealth = RouteHealth["sources"][number];
export type EndpointHealth = RouteHealth["destinations"][number];
export type Finding = RouteSummary["findings"][number];
