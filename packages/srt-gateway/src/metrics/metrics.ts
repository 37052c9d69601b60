import type {
  EndpointSnapshot,
  RouteSnapshot,
  SourceSnapshot,
  SwitchReason,
  Verdict,
} from "@patchbay/srt-engine";
import { hostAndPort } from "@patchbay/srt-engine/model";
import type { CatalogEntry, SrtToolkit } from "@patchbay/srt-toolkit";
import type { Caller } from "@patchbay/tool-registry";
import type { Instruments } from "./instruments.ts";

const STATUSES = ["stopped", "starting", "processing", "reconnecting", "restarting", "failed"];
const VERDICTS: Verdict[] = ["playing", "silent", "no_media", "missing_track", "damaged"];
const NO_SWITCHES: Record<SwitchReason, number> = {
  manual: 0,
  primary_recovered: 0,
  reordered: 0,
  source_removed: 0,
  zero_bitrate: 0,
  no_media: 0,
  missing_track: 0,
  damaged: 0,
  reconnecting: 0,
  failed: 0,
};

type Labels = Record<string, string>;

export interface Metrics {
  /** With a caller who is limited to tags, only its routes are measured. */
  scrape(caller?: Caller): Promise<Response>;
  stop(): void;
}

/** Serves the engine's live figures in Prometheus's text format. */
export function startMetrics({
  engine,
  catalog,
  history,
  control,
}: Pick<SrtToolkit, "engine" | "catalog" | "history" | "control">): Metrics {
  const switches = new Map<string, typeof NO_SWITCHES>();
  const pictureGapsMs = new Map<string, number>();
  const stop = engine.subscribe((event) => {
    if (event.type === "status" && event.to === null)
      for (const counts of [switches, pictureGapsMs]) counts.delete(event.routeId);
    if (event.type !== "switch") return;
    pictureGapsMs.set(
      event.routeId,
      (pictureGapsMs.get(event.routeId) ?? 0) + (event.pictureGapMs ?? event.stallMs),
    );
    const counts = switches.get(event.routeId) ?? NO_SWITCHES;
    switches.set(event.routeId, { ...counts, [event.reason]: counts[event.reason] + 1 });
  });

  async function scrape(caller?: Caller): Promise<Response> {
    const { createInstruments } = await import("./instruments.ts");
    // New for each scrape, so that a deleted route or a peer that has left is in no later one.
    const instruments = createInstruments();
    instruments.engineUp.set(Number(engine.pid !== undefined));
    const own = caller?.tags && new Set((await control.views(caller)).map(({ route }) => route.id));
    for (const route of await catalog()) {
      if (own && !own.has(route.id)) continue;
      const labels = { route_id: route.id, route: route.name };
      const live = engine.snapshot(route.id);
      for (const status of STATUSES) {
        instruments.status.set({ ...labels, status }, Number(status === (live?.status ?? "stopped")));
      }
      // Zeros too: Prometheus sees no increase in a counter that first appears at 1.
      for (const [reason, count] of Object.entries(switches.get(route.id) ?? NO_SWITCHES)) {
        instruments.switches.inc({ ...labels, reason }, count);
      }
      instruments.pictureGaps.inc(labels, (pictureGapsMs.get(route.id) ?? 0) / 1000);
      instruments.slate.set(labels, Number(live?.slate?.onAir ?? false));
      for (const { kind: fault, endpoint_id } of history.faultsOf(route.id))
        instruments.fault.set(
          { ...labels, fault, endpoint_id, endpoint: history.nameOf(endpoint_id) ?? "" },
          1,
        );
      if (live) measureEndpoints(instruments, route, live);
    }
    const { registry } = instruments;
    return new Response(await registry.metrics(), { headers: { "Content-Type": registry.contentType } });
  }

  return { scrape, stop };
}

function measureEndpoints(instruments: Instruments, route: CatalogEntry, live: RouteSnapshot): void {
  const names = new Map(route.endpoints.map(({ id, name }) => [id, name]));
  const labelsOf = (kind: string, id: string) => {
    return { route_id: route.id, route: route.name, kind, endpoint_id: id, endpoint: names.get(id) ?? "" };
  };
  for (const source of live.sources) {
    const labels = labelsOf("source", source.id);
    instruments.active.set(labels, Number(source.id === live.activeSourceId));
    for (const verdict of VERDICTS)
      instruments.verdict.set({ ...labels, verdict }, Number(verdict === source.verdict));
    for (const [check, count] of Object.entries(source.stream?.errors ?? {})) {
      instruments.streamErrors.inc({ ...labels, check }, count);
    }
    measureIntake(instruments, labels, source);
    measureEndpoint(instruments, labels, source);
  }
  for (const destination of live.destinations) {
    measureEndpoint(instruments, labelsOf("destination", destination.id), destination);
  }
}

function measureIntake(
  instruments: Instruments,
  labels: Labels,
  { rtp, merge, state }: SourceSnapshot,
): void {
  if (rtp) {
    instruments.rtp.inc({ ...labels, fault: "lost" }, rtp.lostPackets);
    instruments.rtp.inc({ ...labels, fault: "reordered" }, rtp.reorderedPackets);
    instruments.rtp.inc({ ...labels, fault: "duplicate" }, rtp.duplicatePackets);
  }
  if (!merge) return;
  instruments.merged.set(labels, Number(merge.state === "merged" && state === "flowing"));
  instruments.mergeMissed.inc(labels, merge.missedPackets);
  if (merge.skewMs !== null) instruments.mergeSkew.set(labels, merge.skewMs / 1000);
}

function measureEndpoint(instruments: Instruments, labels: Labels, endpoint: EndpointSnapshot): void {
  instruments.flowing.set(labels, Number(endpoint.state === "flowing"));
  instruments.connections.set(labels, endpoint.connections.length);
  instruments.bytes.inc(labels, endpoint.bytes);
  instruments.discarded.inc(labels, endpoint.droppedPackets);
  instruments.refused.inc(labels, endpoint.refusedCallers);
  for (const { address, port, srt } of endpoint.connections) {
    if (!srt) continue;
    const connection = { ...labels, peer: hostAndPort({ host: address, port }) };
    instruments.rtt.set(connection, srt.rttMs / 1000);
    instruments.latency.set(connection, srt.negotiatedLatencyMs / 1000);
    instruments.packets.inc(connection, srt.packets);
    instruments.lost.inc(connection, srt.lostPackets);
    instruments.retransmitted.inc(connection, srt.retransmittedPackets);
    instruments.dropped.inc(connection, srt.droppedPackets);
  }
}
