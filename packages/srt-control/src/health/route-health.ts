import type { RouteSnapshot } from "@patchbay/srt-engine";
import { isoTime } from "@patchbay/wording";
import { describeLink } from "../kinds/kinds.ts";
import type { Finding } from "../model/finding.ts";
import type { PictureState } from "../model/picture.ts";
import { type Endpoint, endpointLabel, endpointsOf } from "../model/route.ts";
import { activeSourceId, endpointState, liveEndpoint, type RouteView } from "../model/view.ts";
import type { Plan } from "../plan/plan.ts";
import { isIdOnPort } from "../plan/sharing.ts";
import { scheduleFindings, scheduleStatus } from "../schedule/status.ts";
import { connectionRecords } from "./connections.ts";
import { endpointFindings } from "./endpoint-findings.ts";
import { intakeRecord } from "./intake-findings.ts";
import { pictureFindings, pictureRecord } from "./picture-findings.ts";
import { programFindings } from "./program-findings.ts";
import { isRefusal } from "./refusal-findings.ts";
import { returnFindings } from "./return-findings.ts";
import { routeFindings } from "./route-findings.ts";
import { settingFindings } from "./setting-findings.ts";
import { streamRecord } from "./stream-findings.ts";
import { slateFindings, switchFindings, switchMethod } from "./switch-findings.ts";

export interface HealthView extends RouteView {
  /** The route at the start of the window that findings judge. */
  baseline: RouteSnapshot | undefined;
  plan: Plan;
  picture?: PictureState | undefined;
  slateProblem?: string | undefined;
  /** When a route that has been on air lost its feed, while it lacks it. The engine forgets this at a restart. */
  feedLostAt?: number | undefined;
}

const SEVERITIES = ["error", "warning", "info"];

function liveFindings(endpoint: Endpoint, { live, baseline, plan, feedLostAt }: HealthView): Finding[] {
  const snapshot = liveEndpoint(live, endpoint.id);
  if (!live || !snapshot || live.status === "restarting" || live.setAside) return [];
  const standby = endpoint.direction === "source" && endpoint.id !== live.activeSourceId;
  const before = liveEndpoint(baseline, endpoint.id);
  const link = snapshot.unknownCallers?.length && plan.placed.get(endpoint.id);
  // The caller of a stopped route is no lead for the others on its port.
  const stray =
    link && snapshot.unknownCallers?.find(({ streamId }) => !isIdOnPort(streamId, link, plan.placed));
  const own = link ? { ...snapshot, unknownCallers: stray ? [stray] : [] } : snapshot;
  const isAwaited = endpoint.id === live.activeSourceId && !live.sources.some(({ lastDataAt }) => lastDataAt);
  const awaitedSince = isAwaited ? feedLostAt : undefined;
  return endpointFindings({ endpoint, live: own, before, standby, awaitedSince, now: Date.now() });
}

function endpointHealth(endpoint: Endpoint, view: HealthView) {
  const snapshot = liveEndpoint(view.live, endpoint.id);
  return {
    id: endpoint.id,
    name: endpoint.name ?? null,
    link: describeLink(endpoint.link, { withOptions: true }),
    state: endpointState(endpoint, view.live),
    bitrate_bps: Math.round((snapshot?.bytesPerSecond ?? 0) * 8),
    bytes: snapshot?.bytes ?? 0,
    discarded_packets: snapshot?.droppedPackets ?? 0,
    last_data_at: snapshot?.lastDataAt ? isoTime(snapshot.lastDataAt) : null,
    connections: connectionRecords(endpoint, view),
  };
}

/** The verdict and findings: all that a fleet overview needs of a route. */
export function routeSummary(view: HealthView) {
  const { route, live } = view;
  const sourceIds = new Set<string | null>(endpointsOf(route, "source").map(({ id }) => id));
  function rank(finding: Finding & { endpoint_id: string | null }) {
    const severity = SEVERITIES.indexOf(finding.severity);
    if (live?.status === "processing" || finding.endpoint_id === null) return severity;
    // Why a route is down comes before what ails a destination. It may have turned its encoder away, at any source.
    if (!sourceIds.has(finding.endpoint_id)) return severity + 0.5;
    return isRefusal(finding) ? -1 : severity;
  }
  const findings = [
    ...[
      ...routeFindings(view),
      ...scheduleFindings(view),
      ...slateFindings(live, view.slateProblem),
      ...pictureFindings(view.picture),
    ].map((finding) => ({
      ...finding,
      endpoint_id: null,
      endpoint: null,
    })),
    ...route.endpoints.flatMap((endpoint) =>
      [
        ...liveFindings(endpoint, view),
        ...switchFindings(endpoint, view),
        ...returnFindings(endpoint, view),
        ...programFindings(endpoint, view),
        ...settingFindings(endpoint, view),
      ].map((finding) => ({
        ...finding,
        endpoint_id: endpoint.id,
        endpoint: endpointLabel(endpoint),
      })),
    ),
  ].sort((a, b) => rank(a) - rank(b));
  const active = route.endpoints.find(({ id }) => id === activeSourceId(view));
  return {
    route_id: route.id,
    name: route.name,
    tags: route.tags,
    protected: route.protected,
    status: live?.status ?? "stopped",
    health: verdict(live, findings),
    test_signal: live?.injecting ?? false,
    active_source_id: active?.id ?? null,
    active_source: active ? endpointLabel(active) : null,
    bitrate_bps: Math.round(((active && liveEndpoint(live, active.id)?.bytesPerSecond) ?? 0) * 8),
    ...(view.picture && { picture: pictureRecord(view.picture) }),
    ...(route.schedule && { schedule_status: scheduleStatus(view) }),
    findings,
  };
}

function verdict(live: RouteSnapshot | undefined, findings: Finding[]) {
  if (!live) return findings.some(({ code }) => code === "start_overdue") ? "down" : "stopped";
  // Somebody put it there on purpose, and the takers have a picture.
  if (live.injecting) return "degraded";
  if (live.status !== "processing") return "down";
  return findings.some(({ severity }) => severity !== "info") ? "degraded" : "ok";
}

/** The summary, with every endpoint's live figures. */
export function routeHealth(view: HealthView) {
  const streams = new Map(view.live?.sources.map(({ id, stream }) => [id, stream && streamRecord(stream)]));
  const sources = endpointsOf(view.route, "source").map((source) => ({
    ...endpointHealth(source, view),
    ...intakeRecord(liveEndpoint(view.live, source.id)),
    active: source.id === view.live?.activeSourceId,
    verdict: view.live?.sources.find(({ id }) => id === source.id)?.verdict ?? null,
    on_switch: switchMethod(source, view) ?? null,
    stream: streams.get(source.id) ?? null,
  }));
  const destinations = endpointsOf(view.route, "destination").map((destination) =>
    endpointHealth(destination, view),
  );
  return { ...routeSummary(view), sources, destinations };
}

export type RouteSummary = ReturnType<typeof routeSummary>;
export type RouteHealth = ReturnType<typeof routeHealth>;
