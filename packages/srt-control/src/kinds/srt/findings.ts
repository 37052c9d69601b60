import { describeRefusal, type EndpointSnapshot } from "@patchbay/srt-engine";
import { duration, MINUTE } from "@patchbay/wording";
import type { Finding } from "../../model/finding.ts";
import type { SrtListenerLink } from "../../model/link.ts";
import type { Direction } from "../../model/route.ts";

interface LiveState {
  live: EndpointSnapshot;
  direction: Direction;
  now: number;
}

export const listenerFindings = (link: SrtListenerLink, state: LiveState): Finding[] => [
  ...unknownCallerFindings(state),
  ...fecFindings(link, state),
];

/** libsrt 1.5.1 imposes a listener's FEC on any caller that can do it. 1.5.5 goes without unless the caller asks. */
function fecFindings({ options }: SrtListenerLink, { live }: LiveState): Finding[] {
  const without = live.connections.find(({ packetFilter }) => !packetFilter);
  if (!options?.packetfilter || !without) return [];
  return [
    {
      code: "fec_not_used",
      severity: "warning",
      summary: "It is set to use FEC, but a caller is connected without it.",
      evidence: `The caller at ${without.address} did not ask for FEC.`,
      fix: "Add packetfilter=fec to the caller's URL. If it cannot do FEC, clear options.packetfilter.",
    },
  ];
}

export function listFindings({ allow = [], deny = [], limitAccess = true }: SrtListenerLink): Finding[] {
  if (limitAccess || allow.length + deny.length === 0) return [];
  return [
    {
      code: "access_list_off",
      severity: "warning",
      summary: "Its access lists are switched off, so any address can connect.",
      evidence: `It has ${allow.length} allowed and ${deny.length} denied entries.`,
      fix: "Set limit_access to true, or clear the lists.",
    },
  ];
}

/** On a shared port nobody knows whom a caller with a wrong id meant, so it is only a lead for sources that still wait. */
function unknownCallerFindings({ live, direction, now }: LiveState): Finding[] {
  const [latest] = live.unknownCallers ?? [];
  if (!latest || direction !== "source" || live.state !== "waiting") return [];
  const since = Math.max(live.lastDataAt ?? 0, now - 10 * MINUTE);
  // A refusal of its own says more.
  if (latest.at < since || live.refusals.some(({ at }) => at >= since)) return [];
  return [
    {
      code: "unknown_stream_id",
      severity: "warning",
      summary: `A caller on its port was refused: ${describeRefusal("unknown_stream_id")}.`,
      evidence: `The last one came from ${latest.address}, ${duration(now - latest.at)} ago. The gateway keeps a list of them (get_fleet_health).`,
      fix: "If that caller belongs here, give it this endpoint's stream id (get_connect_info).",
    },
  ];
}
