import { describeRefusal, type EndpointSnapshot, type Refusal } from "@patchbay/srt-engine";
import { duration, firstFew } from "@patchbay/wording";
import type { Finding } from "../model/finding.ts";
import { REFUSAL_FIXES } from "./refusals.ts";

const WINDOW_MS = 60_000;
const MOST_NAMED = 3;

export const isRefusal = ({ code }: Finding): boolean => Object.hasOwn(REFUSAL_FIXES, code);

/**
 * One finding for each reason, in a fixed order, so that a stranger who keeps dialling does not push the crew's
 * mistake aside. While nobody is connected a refusal does not age: many encoders try once and give up.
 */
export function refusalFindings(live: EndpointSnapshot, now: number): Finding[] {
  const admittedAt = new Map(live.connections.map(({ address, connectedAt }) => [address, connectedAt]));
  const since = live.state === "waiting" ? (live.lastDataAt ?? 0) : now - WINDOW_MS;
  // A caller that got in afterwards has mended its mistake.
  const open = live.refusals.filter(({ at, address }) => at > since && at > (admittedAt.get(address) ?? 0));
  return (Object.keys(REFUSAL_FIXES) as Refusal["reason"][]).flatMap((reason): Finding[] => {
    const callers = open.filter((refusal) => refusal.reason === reason);
    const [latest] = callers;
    if (!latest) return [];
    const others = [...new Set(callers.map(({ address }) => address))].slice(1);
    const before = others.length > 0 ? ` Before it: ${firstFew(others, MOST_NAMED)}.` : "";
    return [
      {
        code: reason,
        // A wrong key names no source, so it says nothing against one that has its publisher.
        severity: reason === "wrong_stream_key" && live.connections.length > 0 ? "info" : "warning",
        summary: `A caller was refused: ${describeRefusal(reason)}.`,
        evidence: `The last one came from ${latest.address}, ${duration(now - latest.at)} ago.${before}`,
        fix: REFUSAL_FIXES[reason],
      },
    ];
  });
}
