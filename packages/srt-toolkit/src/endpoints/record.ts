import type { EndpointSnapshot, RouteSnapshot } from "@patchbay/srt-engine";
import type { Caller } from "@patchbay/tool-registry";
import type { Route } from "../routes/store.ts";
import { nulls } from "../tools/patch.ts";
import { hasAccess } from "../tools/scopes.ts";
import { shownDefaults } from "./apply-patch.ts";
import { DestinationInput, type Endpoint, type EndpointSettings, isEnabled, SourceInput } from "./schema.ts";
import { REDACTED } from "./secrets.ts";

/** A route as it stands, and who is looking at it. */
export interface RouteView {
  route: Route;
  /** Undefined while it is stopped. */
  live: RouteSnapshot | undefined;
  caller: Caller | undefined;
}

const unset = <Fields extends { url: unknown }>({ url: _, ...fields }: Fields) => ({
  ...nulls(fields),
  path: null,
  location: null,
});
const UNSET = { source: unset(SourceInput.properties), destination: unset(DestinationInput.properties) };

export function liveEndpoint(live: RouteSnapshot | undefined, id: string): EndpointSnapshot | undefined {
  const hasId = (endpoint: EndpointSnapshot) => endpoint.id === id;
  return live?.sources.find(hasId) ?? live?.destinations.find(hasId);
}

/** A listener's stream id admits callers, so it is a secret to all but those who could change it. */
export function visibleStreamId(
  { streamid, mode }: EndpointSettings,
  caller: Caller | undefined,
): string | null {
  if (!streamid) return null;
  return mode === "listener" && !hasAccess(caller, "admin") ? REDACTED : streamid;
}

/** What the engine says of an endpoint. One that should be running but is unknown to it could not be opened. */
export function endpointState(endpoint: Endpoint, live: RouteSnapshot | undefined) {
  if (!live || !isEnabled(endpoint)) return "stopped";
  return liveEndpoint(live, endpoint.id)?.state ?? "failed";
}

/** HydraSRT's `status`: what is on air mirrors the route, and a standby source reads as stopped. */
function statusOf(endpoint: Endpoint, live: RouteSnapshot | undefined) {
  const state = endpointState(endpoint, live);
  if (!live || state === "stopped" || state === "failed") return state;
  return endpoint.kind === "destination" || endpoint.id === live.activeSourceId ? live.status : "stopped";
}

/** An endpoint as the tools return it. */
export function endpointRecord(endpoint: Endpoint, { route, live, caller }: RouteView) {
  const { id, kind, settings } = endpoint;
  const { started_at, stopped_at } = route.state;
  const sourceState = route.sourceStates.get(id) ?? { last_probe_at: null, last_failure_at: null };
  return {
    id,
    route_id: route.id,
    ...UNSET[kind],
    ...shownDefaults(settings),
    ...settings,
    position: endpoint.position,
    passphrase: settings.passphrase ? REDACTED : null,
    streamid: visibleStreamId(settings, caller),
    status: statusOf(endpoint, live),
    state: endpointState(endpoint, live),
    ...(kind === "source" ? sourceState : { started_at, stopped_at }),
    lock_version: endpoint.lockVersion,
    created_at: endpoint.createdAt,
    updated_at: endpoint.updatedAt,
  };
}
