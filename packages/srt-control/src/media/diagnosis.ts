import { describeRefusal, type EndpointSnapshot, type SourceSnapshot } from "@patchbay/srt-engine";
import { hostAndPort } from "@patchbay/srt-engine/model";
import { describePrograms } from "../health/intake-findings.ts";
import type { Resolved } from "../kinds/shared/link-type.ts";

const LONGEST_PROBED_LATENCY_MS = 2000;
const FINAL_PROBLEMS = [
  "wrong_passphrase",
  "encryption_mismatch",
  "port_in_use",
  "bind_failed",
  "unknown_host",
  "bad_certificate",
];

/** Whether waiting longer would change nothing. */
export function isHopeless({ problem, state }: EndpointSnapshot): boolean {
  return state === "ended" || FINAL_PROBLEMS.includes(problem?.code ?? "");
}

export interface Attempt {
  source: Resolved;
  /** False for a source that only receives datagrams. */
  connects: boolean;
  live: EndpointSnapshot | undefined;
  bytes: number;
  startedAt: number;
  /** Whether a connection was made and lost during the probe. */
  wasDropped: boolean;
}

/** Why a probe found no streams, in words that say what to check. */
export function whyNoStreams({
  source: { tcpPort, claim = tcpPort, target },
  connects,
  live,
  bytes,
  startedAt,
  wasDropped,
}: Attempt): string {
  if (bytes > 0) return `Not a transport stream: ${bytes} bytes arrived, but they hold no MPEG-TS program.`;
  if (!live) return "The probe was cut short, because a route was started or stopped.";
  const { programsPresent }: Partial<SourceSnapshot> = live;
  if (live.state === "flowing" && programsPresent !== undefined)
    return `Its program_number picks nothing. ${describePrograms(programsPresent)}`;
  if (wasDropped && target)
    return "The peer accepted the connection, then closed it. Check the stream id, and that it admits this machine.";
  const latencyMs = live.connections[0]?.srt?.negotiatedLatencyMs ?? 0;
  if (latencyMs > LONGEST_PROBED_LATENCY_MS)
    return `No data yet: the peer is connected, but its latency of ${latencyMs} ms is more than a probe can wait. Start the route and probe again.`;
  if (connects && live.connections.length > 0) return "No data: the peer is connected but sent nothing.";
  const { problem, refusals } = live;
  if (problem?.code === "wrong_passphrase") return `Wrong passphrase: ${problem.message}`;
  if (problem && problem.code !== "no_answer" && problem.code !== "connection_lost") return problem.message;
  if (target) return `No answer from ${hostAndPort(target)}. Check the address, the port and firewalls.`;

  const refusal = refusals.find(({ at }) => at >= startedAt);
  if (refusal) return `A caller from ${refusal.address} was refused: ${describeRefusal(refusal.reason)}.`;
  const silence = connects ? "nobody connected to" : "nothing arrived at";
  return `No data: ${silence} ${claim && hostAndPort(claim)} during the probe.`;
}
