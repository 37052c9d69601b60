import type { EndpointSnapshot, Problem, SourceSnapshot } from "@patchbay/srt-engine";
import { duration } from "@patchbay/wording";
import { linkType } from "../kinds/kinds.ts";
import type { Finding } from "../model/finding.ts";
import type { Endpoint } from "../model/route.ts";
import { contentFinding } from "./content-findings.ts";
import { intakeFindings } from "./intake-findings.ts";
import { linkFindings } from "./link-findings.ts";
import { rise, WINDOW_MS } from "./recent.ts";
import { refusalFindings } from "./refusal-findings.ts";
import { REFUSAL_FIXES } from "./refusals.ts";
import { streamFindings } from "./stream-findings.ts";

const READ_THE_LOG = "If this lasts, read the route's log (get_route_pipeline_logs).";

/** For the problems on which the kind of link has no advice of its own. */
const PROBLEM_FIXES: Partial<Record<Problem["code"], string>> = {
  port_in_use: "End the program that holds the port, or choose another port.",
  bind_failed: "Bind an address that this machine has (list_system_interfaces).",
  unknown_host: "Check the host name's spelling, and DNS.",
  no_answer: "Check that the peer is listening on that address and port, and that firewalls pass UDP.",
  wrong_passphrase: REFUSAL_FIXES.wrong_passphrase,
  encryption_mismatch: REFUSAL_FIXES.encryption_mismatch,
  rejected: "Check the stream id, and that the peer admits this machine.",
  connection_lost:
    "Check the peer and the network between. If it closes at once every time, check the stream id.",
  send_failed: "Check the address, and that this machine has a route to it.",
};

export interface EndpointEvidence {
  endpoint: Endpoint;
  live: EndpointSnapshot | SourceSnapshot;
  /** The same endpoint at the start of the window. */
  before: EndpointSnapshot | SourceSnapshot | undefined;
  /** Whether it is a source that is not the active one. */
  standby: boolean;
  /** For the source of a route that was on air before it started again: when that ended. */
  awaitedSince?: number | undefined;
  now: number;
}

/** Everything that one endpoint's live state says. A standby's troubles are warnings: viewers do not see them. */
export function endpointFindings(evidence: EndpointEvidence): Finding[] {
  const { endpoint, live, before, standby, now } = evidence;
  const statsBefore = new Map(before?.connections.map(({ id, srt }) => [id, srt]));
  const source = "stream" in live && live.state === "flowing" && !live.carriesRtp ? live : undefined;
  // What is analysed is the chosen program, and so nothing at all while that is absent from a good stream.
  const present = source?.programsPresent;
  const isAbsent = endpoint.programNumber && present && !present.includes(endpoint.programNumber);
  const stream = isAbsent ? undefined : source?.stream;
  const streamBefore = before && "stream" in before ? before.stream : null;
  const { advice, liveFindings } = linkType(endpoint.link.type);
  const own = liveFindings?.(endpoint.link, { live, before, direction: endpoint.direction, now }) ?? [];
  const general = [
    ...intakeFindings(evidence),
    ...stateFindings(evidence),
    ...live.connections.flatMap((connection) =>
      linkFindings(endpoint.direction, connection, statsBefore.get(connection.id)),
    ),
    ...(stream
      ? streamFindings({
          stream,
          before: streamBefore,
          advice: advice?.notTransportStream,
          isPlaying: source?.verdict === "playing",
        })
      : []),
    ...discardFindings(evidence),
  ];
  const findings = [...own, ...general.filter(({ code }) => !own.some((finding) => finding.code === code))];
  return findings.map((finding) =>
    standby && finding.severity === "error" ? { ...finding, severity: "warning" } : finding,
  );
}

/** The main reason why an endpoint does not carry good media. */
export const leadingFinding = (evidence: EndpointEvidence): Finding | undefined =>
  [...intakeFindings(evidence), ...stateFindings(evidence)].find(({ severity }) => severity === "error");

function stateFindings(evidence: EndpointEvidence): Finding[] {
  const { live, now } = evidence;
  const refusals = refusalFindings(live, now);
  // With its program absent a source has no media, and the encoder is not to blame.
  const isJudged =
    "verdict" in live && !intakeFindings(evidence).some(({ code }) => code === "program_absent");
  const finding = whyNotFlowing(evidence) ?? (isJudged ? contentFinding(live, now) : undefined);
  if (!finding) return refusals;
  // Somebody did try to connect, and that is the news.
  const refusal = finding.code === "nobody_connected" ? refusals[0] : undefined;
  if (evidence.standby) {
    const cause = refusal ?? finding;
    const summary =
      live.state === "flowing"
        ? "This standby source is not fit to take over."
        : "This standby source is delivering nothing, so the route cannot fail over to it.";
    return [
      ...refusals,
      { ...cause, code: "backup_dead", summary, evidence: `${cause.summary} ${cause.evidence}` },
    ];
  }
  if (!refusal) return [...refusals, finding];
  return evidence.endpoint.direction === "source"
    ? [{ ...refusal, severity: "error" }, ...refusals.slice(1)]
    : refusals;
}

function whyNotFlowing({ endpoint, live, awaitedSince, now }: EndpointEvidence): Finding | undefined {
  const isSource = endpoint.direction === "source";
  const { state, problem, lastDataAt } = live;
  const { advice, connects } = linkType(endpoint.link.type);
  const evidence = lastDataAt
    ? `The last media was ${duration(now - lastDataAt)} ago.`
    : "It has carried no media yet.";
  const error = { severity: "error", evidence } as const;

  if (isSource ? state === "flowing" : (state === "flowing" || state === "connected") && !problem)
    return undefined;
  if (state === "ended") {
    const fix = "Set auto_reconnect and keep_listening to true, or restart the route.";
    return {
      ...error,
      code: "ended",
      summary: "Its connection ended, and it is set not to make another.",
      fix,
    };
  }
  if (problem && state !== "waiting") {
    const fix = advice?.problems?.[problem.code] ?? PROBLEM_FIXES[problem.code] ?? READ_THE_LOG;
    return { ...error, code: problem.code, summary: problem.message, fix };
  }
  if (state === "connecting") {
    return {
      ...error,
      code: "connecting",
      severity: isSource ? "error" : "warning",
      summary: "It is dialling its peer.",
      fix: null,
    };
  }
  if (state === "connected" && connects) {
    const fix = "The link is fine. Check that the encoder has an input and is streaming.";
    return {
      ...error,
      code: "connected_but_silent",
      summary: "A sender is connected, but sends nothing.",
      fix,
    };
  }
  const waiting = { ...error, code: "nobody_connected" };
  const fix =
    advice?.waiting ??
    "Give the other end its connect info (get_connect_info), and check that firewalls pass the UDP port.";
  if (!isSource) return { ...waiting, severity: "info", summary: "No receiver is connected.", fix };
  if (!lastDataAt && awaitedSince !== undefined) {
    return {
      ...waiting,
      summary: "Its feed has not come back.",
      evidence: `The route was on air until ${duration(Math.max(0, now - awaitedSince))} ago, and has had no media since it started again.`,
      fix: "Check that the encoder is still running, and have it send again: some do not by themselves. If the settings have changed since, give it the new ones (get_connect_info).",
    };
  }
  if (!lastDataAt) return { ...waiting, summary: "Nobody has connected yet.", fix };
  const check =
    "Check that the encoder is still running, and the network between. If the settings have changed since, give it the new ones (get_connect_info).";
  return { ...waiting, summary: "The sender has gone.", fix: connects ? check : fix };
}

function discardFindings({ endpoint, live, before, now }: EndpointEvidence): Finding[] {
  const discarded = rise(live.droppedPackets, before?.droppedPackets);
  // What a lost peer misses, or a refused one sends, is explained by a finding of its own.
  const isUnexplained =
    discarded > 0 && !live.problem && !live.refusals.some(({ at }) => now - at < WINDOW_MS);
  const findings: Finding[] = [];
  if ("shortReceiveBuffer" in live && live.shortReceiveBuffer) {
    const { grantedBytes, wantedBytes } = live.shortReceiveBuffer;
    findings.push({
      code: "short_receive_buffer",
      severity: isUnexplained ? "warning" : "info",
      summary: "The system limits its receive buffer, so a burst can lose packets.",
      evidence: `It has ${grantedBytes} of the ${wantedBytes} bytes that it needs.`,
      fix: `As root, run sysctl -w net.core.rmem_max=${wantedBytes}. Then restart the route.`,
    });
  }
  if (isUnexplained) {
    findings.push({
      code: "packets_discarded",
      severity: "warning",
      summary: "The gateway discarded packets here.",
      evidence: `${discarded} in the last ${WINDOW_MS / 1000} s.`,
      fix:
        linkType(endpoint.link.type).advice?.discarded ??
        "Check the route's log (get_route_pipeline_logs) and the machine's load (get_self_node).",
    });
  }
  return findings;
}
