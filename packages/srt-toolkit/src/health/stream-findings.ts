import type { StreamAnalysis } from "@patchbay/srt-engine";
import type { Finding } from "./finding.ts";
import { rise, WINDOW_MS } from "./recent.ts";

type Check = keyof StreamAnalysis["errors"];

/** ETSI TR 101 290's checks: the key in results, and the words for people. */
const CHECKS: Record<Check, { key: string; words: string }> = {
  syncLoss: { key: "sync_loss", words: "sync loss" },
  syncByte: { key: "sync_byte", words: "sync byte" },
  pat: { key: "pat", words: "PAT" },
  continuity: { key: "continuity", words: "continuity" },
  pmt: { key: "pmt", words: "PMT" },
  pid: { key: "pid", words: "missing PID" },
  transport: { key: "transport_error", words: "transport error flag" },
};
const ALL_CHECKS = Object.keys(CHECKS) as Check[];

/** A source's transport stream as the tools return it. */
export function streamRecord({ inSync, errors, programs }: StreamAnalysis) {
  return {
    in_sync: inSync,
    errors: Object.fromEntries(ALL_CHECKS.map((check) => [CHECKS[check].key, errors[check]])),
    programs: programs.map(({ number, pmtPid, pcrPid, streams }) => ({
      number,
      pmt_pid: pmtPid,
      pcr_pid: pcrPid,
      streams: streams.map(({ pid, streamType, codec, bitsPerSecond }) => ({
        pid,
        stream_type: streamType,
        codec,
        bitrate_bps: Math.round(bitsPerSecond),
      })),
    })),
  };
}

/** What the analysis of a stream that is arriving says. */
export function streamFindings(stream: StreamAnalysis, before?: StreamAnalysis | null): Finding[] {
  if (!stream.inSync) {
    return [
      {
        code: "not_transport_stream",
        severity: "error",
        summary: "What arrives is not an MPEG transport stream.",
        evidence: "The bytes have no sync byte every 188.",
        fix: "Set the encoder's container to MPEG-TS. If it sends RTP, set the source's schema to RTP.",
      },
    ];
  }
  const counts = ALL_CHECKS.flatMap((check) => {
    const count = rise(stream.errors[check], before?.errors[check]);
    return count > 0 ? [`${CHECKS[check].words}: ${count}`] : [];
  });
  if (counts.length === 0) return [];
  return [
    {
      code: "stream_errors",
      severity: "warning",
      summary: "The transport stream has errors.",
      evidence: `In the last ${WINDOW_MS / 1000} s: ${counts.join(", ")}.`,
      fix: "If the link drops packets, mend that first. Otherwise they come from the encoder or a hop before it.",
    },
  ];
}
