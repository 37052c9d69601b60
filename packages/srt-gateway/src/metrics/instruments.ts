import { Counter, Gauge, Registry } from "prom-client";

const ROUTE = ["route_id", "route"];
const ENDPOINT = [...ROUTE, "kind", "endpoint_id", "endpoint"];
const CONNECTION = [...ENDPOINT, "peer"];

export type Instruments = ReturnType<typeof createInstruments>;

/** Every metric that `/metrics` serves, empty. */
export function createInstruments() {
  const registry = new Registry();
  const config = (name: string, labelNames: string[], help: string) => ({
    name: `patchbay_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const gauge = (...args: Parameters<typeof config>) => new Gauge(config(...args));
  const counter = (...args: Parameters<typeof config>) => new Counter(config(...args));

  return {
    registry,
    engineUp: gauge("engine_up", [], "1 while the media engine's process runs."),
    status: gauge(
      "route_status",
      [...ROUTE, "status"],
      "1 for the route's present status, 0 for the others.",
    ),
    switches: counter("route_switches_total", [...ROUTE, "reason"], "Changes of the source on air."),
    pictureGaps: counter("route_picture_gap_seconds_total", ROUTE, "Time without a picture at switches."),
    slate: gauge("route_slate_on_air", ROUTE, "1 while the slate is on air."),
    fault: gauge(
      "route_fault",
      [...ROUTE, "fault", "endpoint_id", "endpoint"],
      "1 for each fault that goes on, such as a lost receiver or a black picture.",
    ),
    verdict: gauge(
      "source_verdict",
      [...ENDPOINT, "verdict"],
      "1 for how the source is judged, 0 for the others.",
    ),
    active: gauge("source_active", ENDPOINT, "1 for the source on air."),
    streamErrors: counter("source_stream_errors_total", [...ENDPOINT, "check"], "ETSI TR 101 290 errors."),
    rtp: counter(
      "source_rtp_packets_total",
      [...ENDPOINT, "fault"],
      "RTP datagrams lost, reordered or duplicated.",
    ),
    merged: gauge("source_merged", ENDPOINT, "1 while a source is merged with a copy, within the window."),
    mergeSkew: gauge("source_merge_skew_seconds", ENDPOINT, "How far a copy runs behind the earliest."),
    mergeMissed: counter(
      "source_merge_missed_packets_total",
      ENDPOINT,
      "Datagrams that another copy supplied.",
    ),
    flowing: gauge("endpoint_flowing", ENDPOINT, "1 while the endpoint carries media."),
    connections: gauge("endpoint_connections", ENDPOINT, "Connected peers."),
    bytes: counter("endpoint_bytes_total", ENDPOINT, "Media received by a source or sent by a destination."),
    discarded: counter(
      "endpoint_discarded_packets_total",
      ENDPOINT,
      "Packets that the engine itself discarded.",
    ),
    refused: counter("endpoint_refused_callers_total", ENDPOINT, "Callers that it turned away."),
    rtt: gauge("srt_rtt_seconds", CONNECTION, "Round trip time."),
    latency: gauge("srt_latency_seconds", CONNECTION, "Negotiated latency."),
    packets: counter("srt_packets_total", CONNECTION, "Data packets."),
    lost: counter("srt_lost_packets_total", CONNECTION, "Packets missed at the first try, recovered or not."),
    retransmitted: counter("srt_retransmitted_packets_total", CONNECTION, "Packets sent again."),
    dropped: counter(
      "srt_dropped_packets_total",
      CONNECTION,
      "Packets never recovered: these damage the picture.",
    ),
  };
}
