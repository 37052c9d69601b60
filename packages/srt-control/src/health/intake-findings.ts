import { PACKET_BYTES } from "@patchbay/mpegts";
import { type EndpointSnapshot, MERGE_WINDOW_RANGE_MS, type SourceSnapshot } from "@patchbay/srt-engine";
import type { Finding } from "../model/finding.ts";
import type { Endpoint } from "../model/route.ts";
import { rise, WINDOW_MS } from "./recent.ts";

/** A sender's tables need a moment to come round. */
const TABLES_MS = 1500;
const LATELY = `in the last ${WINDOW_MS / 1000} s`;

type Live = EndpointSnapshot & Partial<SourceSnapshot>;

interface Evidence {
  endpoint: Endpoint;
  live: Live;
  before: Live | undefined;
  now: number;
}

export function describePrograms(present: number[] | null): string {
  if (!present) return "No PAT has come, so it has no programs.";
  return present.length > 0
    ? `Programs present: ${present.join(", ")}.`
    : "Its PAT lists no program that is present.";
}

function programFinding({ endpoint: { programNumber }, live, now }: Evidence): Finding | undefined {
  const { programsPresent: present, connections } = live;
  if (!programNumber || present === undefined || present?.includes(programNumber)) return undefined;
  if (!present?.length && connections.some(({ connectedAt }) => now - connectedAt < TABLES_MS))
    return undefined;
  return {
    code: "program_absent",
    severity: "error",
    summary: `The source has no program ${programNumber}, so nothing of it is sent on.`,
    evidence: describePrograms(present),
    fix: "Set its program_number to one that is present, or clear it to send the whole stream (update_source).",
  };
}

function mergeFinding({ live: { merge }, before }: Evidence): Finding | undefined {
  if (merge?.state === "different") {
    return {
      code: "merge_not_copies",
      severity: "warning",
      summary:
        "This source is no copy of the stream on air, so it is not merged. It counts only for failover.",
      evidence: "Its datagrams do not match those on air, or are more than 4 s past the window.",
      fix: "Feed both from one encoder output, in datagrams of one size (pkt_size=1316). For two encoders, set backup_mode to passive.",
    };
  }
  if (merge?.state === "late") {
    const skewMs = merge.skewMs ?? 0;
    const advisedMs = Math.ceil((skewMs * 1.25) / 50) * 50;
    const widen = `Raise the route's backup_merge_window_ms to ${advisedMs}, or shorten this path`;
    return {
      code: "merge_skew",
      severity: "warning",
      summary:
        "This copy runs behind by more than the merge window, so it cannot be relied on to mend losses.",
      evidence: `It is ${skewMs} ms behind.`,
      fix: `${advisedMs <= MERGE_WINDOW_RANGE_MS[1] ? widen : "Shorten this path"}. SRT latency counts towards it.`,
    };
  }
  const missed = merge?.state === "merged" ? rise(merge.missedPackets, before?.merge?.missedPackets) : 0;
  if (missed === 0) return undefined;
  return {
    code: "merge_path_loss",
    severity: "info",
    summary: "This path loses datagrams, which another copy supplies.",
    evidence: `${missed} ${LATELY}.`,
    fix: "Check its network: these would be lost if the other path failed.",
  };
}

function rtpFinding({ live: { rtp, merge }, before }: Evidence): Finding | undefined {
  const lost = rtp && merge?.state !== "merged" ? rise(rtp.lostPackets, before?.rtp?.lostPackets) : 0;
  if (lost === 0) return undefined;
  return {
    code: "rtp_loss",
    severity: "warning",
    summary: "RTP datagrams are lost on the way here, or come too late to be put in order.",
    evidence: `${lost} sequence numbers were missing ${LATELY}.`,
    fix: "Check the network. RTP resends nothing: use SRT, or a second path with backup_mode merge.",
  };
}

/** What the way from a source's datagrams to its stream says: RTP's order, the merge and the choice of program. */
export function intakeFindings(evidence: Evidence): Finding[] {
  if (evidence.live.state !== "flowing") return [];
  return [programFinding, mergeFinding, rtpFinding].flatMap((find) => find(evidence) ?? []);
}

/** The same figures as the tools return them. Each is there only where it applies. */
export function intakeRecord({ packetBytes, rtp, merge, programsPresent }: Partial<SourceSnapshot> = {}) {
  return {
    ...(packetBytes !== undefined && packetBytes !== PACKET_BYTES && { packet_bytes: packetBytes }),
    ...(rtp && {
      rtp: { lost: rtp.lostPackets, reordered: rtp.reorderedPackets, duplicates: rtp.duplicatePackets },
    }),
    ...(merge && { merge: { state: merge.state, skew_ms: merge.skewMs, missed: merge.missedPackets } }),
    ...(programsPresent && { programs_present: programsPresent }),
  };
}
