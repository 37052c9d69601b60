import type { StreamAnalysis } from "@patchbay/srt-engine";
import { firstFew } from "@patchbay/wording";
import type { Finding } from "../model/finding.ts";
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
/** The checks that only say that something came late, which players put up with. */
const LATENESS: Check[] = ["pat", "pmt", "pid"];
const MOST_NAMED = 8;

/** A source's transport stream as the tools return it. */
export function streamRecord({ inSync, errors, absentPids, programs }: StreamAnalysis) {
  return {
    in_sync: inSync,
    errors: Object.fromEntries(ALL_CHECKS.map((check) => [CHECKS[check].key, errors[check]])),
    absent_pids: absentPids,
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

interface StreamEvidence {
  stream: StreamAnalysis;
  /** The same stream at the start of the window. */
  before: StreamAnalysis | null | undefined;
  /** What else to try, for this type of link, when it is no transport stream. */
  advice: string | undefined;
  isPlaying: boolean;
}

/** What the analysis of a stream that is arriving says. One that is odd but plays is not called broken. */
export function streamFindings({ stream, before, advice = "", isPlaying }: StreamEvidence): Finding[] {
  if (!stream.inSync) {
    return [
      {
        code: "not_transport_stream",
        severity: "info",
        summary: "What arrives is not an MPEG transport stream. It is passed on as it is.",
        evidence: "The bytes have no sync byte every 188.",
        fix: `If receivers expect one, set the encoder's container to MPEG-TS. ${advice}`.trim(),
      },
    ];
  }
  const risen = (checks: Check[]) =>
    checks.flatMap((check) => {
      const count = rise(stream.errors[check], before?.errors[check]);
      return count > 0 ? [`${CHECKS[check].words}: ${count}`] : [];
    });
  const errors = risen(ALL_CHECKS.filter((check) => !LATENESS.includes(check)));
  const late = risen(LATENESS);
  const findings: (Finding | false)[] = [
    errors.length > 0 && {
      code: "stream_errors",
      severity: "warning",
      summary: "The transport stream has errors.",
      evidence: `In the last ${WINDOW_MS / 1000} s: ${errors.join(", ")}.`,
      fix: "If the link drops packets, mend that first. Otherwise they come from the encoder or a hop before it.",
    },
    isPlaying &&
      (late.length > 0 || stream.absentPids.length > 0) && {
        code: "stream_unusual",
        severity: "info",
        summary: "It plays, though its tables come seldom or list more than it carries.",
        evidence:
          stream.absentPids.length > 0
            ? `Absent now: ${describePids(stream, stream.absentPids)}.`
            : `Late in the last ${WINDOW_MS / 1000} s: ${late.join(", ")}.`,
        fix: null,
      },
  ];
  return findings.filter((finding) => finding !== false);
}

export function describePids({ programs }: StreamAnalysis, pids: number[]): string {
  const names = new Map([[0, "the PAT"]]);
  for (const { number, pmtPid, streams } of programs) {
    names.set(pmtPid, `the PMT of program ${number}`);
    for (const { pid, codec } of streams) names.set(pid, `${codec} on PID ${pid}`);
  }
  const named = pids.map((pid) => names.get(pid) ?? `PID ${pid}`);
  return firstFew(named, MOST_NAMED);
}
