import type { ConnectionSnapshot, SrtStats } from "@patchbay/srt-engine";
import { hostAndPort } from "@patchbay/srt-engine/model";
import type { Finding } from "../model/finding.ts";
import type { Direction } from "../model/route.ts";
import { rise, WINDOW_MS } from "./recent.ts";

/** Below this many round trips of latency, a lost packet has too few chances to be sent again. */
const LEAST_ROUND_TRIPS = 3;
/** Until about this many packets have passed, libsrt reports a guessed round trip of 100 ms. */
const PACKETS_TO_MEASURE = 50;
const HEAVY_LOSS_PERCENT = 10;
const MOST_ADVISED_MS = 8000;

/** Four round trips suit light loss; heavier loss needs room for more tries. */
function adviseLatency({ rttMs, lossPercent }: { rttMs: number; lossPercent: number }): number {
  const roundTrips = lossPercent <= 1 ? 4 : lossPercent <= 5 ? 6 : 8;
  return Math.min(MOST_ADVISED_MS, Math.max(120, Math.ceil((rttMs * roundTrips) / 50) * 50));
}

/** What one SRT connection's figures say. `before` is the same connection at the start of the window. */
export function linkFindings(
  direction: Direction,
  connection: ConnectionSnapshot,
  before?: SrtStats | null,
): Finding[] {
  const { srt } = connection;
  if (!srt) return [];
  const peer = hostAndPort({ host: connection.address, port: connection.port });
  if (srt.stalled) {
    return [
      {
        code: "receiver_stalled",
        severity: "error",
        summary: `The receiver at ${peer} is connected but has stopped taking packets.`,
        evidence: `${srt.bufferMs} ms are waiting for it, and ${srt.droppedPackets} packets were dropped.`,
        fix: "Restart that player, or end its connection (disconnect_caller). Other receivers are not affected.",
      },
    ];
  }

  const packets = rise(srt.packets, before?.packets);
  const lost = rise(srt.lostPackets, before?.lostPackets);
  const dropped = rise(srt.droppedPackets, before?.droppedPackets);
  const lossPercent = Math.min(100, (100 * lost) / Math.max(1, packets));
  const span = before ? `in the last ${WINDOW_MS / 1000} s` : "since it connected";
  // A sender counts every report of a loss, and a receiver repeats its reports.
  const losses =
    direction === "source"
      ? `${lost} of ${packets} packets (${lossPercent.toFixed(1)}%) were lost ${span}`
      : `The receiver reported ${lost} losses in ${packets} packets ${span}`;
  const { rttMs, negotiatedLatencyMs: latency } = srt;
  const isTooLow = srt.packets >= PACKETS_TO_MEASURE && latency < LEAST_ROUND_TRIPS * rttMs;
  // Drops prove that the present latency is not enough, whatever the round trip says.
  const least = dropped > 0 ? Math.min(MOST_ADVISED_MS, 2 * latency) : 0;
  const advised = Math.max(adviseLatency({ rttMs, lossPercent }), least);
  const raise = `Set the latency to ${advised} ms (update_${direction}), which reconnects it. The higher of the two ends' values counts.`;

  const findings: Finding[] = [];
  if (dropped > 0) {
    findings.push({
      code: "loss_not_recovered",
      severity: "error",
      summary: `Packets on the link with ${peer} are lost for good, which damages the picture.`,
      evidence: `${losses}, and ${dropped} were not recovered in time.`,
      fix:
        advised > latency
          ? `${raise} If drops go on, lower the bitrate.`
          : "Lower the bitrate, or mend the link.",
      ...(advised > latency && { advised_latency_ms: advised }),
    });
  } else if (lost > 0 && direction === "destination") {
    const isRisky = isTooLow || lossPercent > HEAVY_LOSS_PERCENT;
    findings.push({
      code: "retransmitting",
      severity: isRisky ? "warning" : "info",
      summary: `The link with ${peer} loses packets, which are sent again${isRisky ? " but may come too late" : ""}.`,
      evidence: `${losses}. Only the receiver can tell whether they came in time.`,
      fix: isRisky ? `Look at the receiver's count of drops.${advised > latency ? ` ${raise}` : ""}` : null,
    });
  } else if (lost > 0) {
    findings.push({
      code: "loss_recovered",
      severity: "info",
      summary: `The link with ${peer} loses packets, but SRT recovers them.`,
      evidence: `${losses}, and none was dropped.`,
      fix: null,
    });
  }
  if (isTooLow && advised > latency) {
    findings.push({
      code: "latency_too_low",
      severity: "warning",
      summary: `The latency on the link with ${peer} is too low for its round trip.`,
      evidence: `The latency is ${latency} ms and the round trip ${Math.round(rttMs)} ms; recovery needs at least ${LEAST_ROUND_TRIPS} round trips.`,
      fix: raise,
      advised_latency_ms: advised,
    });
  }
  return findings;
}
