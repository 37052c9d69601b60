import type { Deed } from "@patchbay/srt-control/placement";
import { shareOf } from "../here/shares.ts";
import { Named, type Node } from "../nodes/node.ts";
import type { Peers } from "../peers/peers.ts";
import type { Layout } from "../store/layout.ts";
import type { Roster } from "../watch/roster.ts";

const FOLLOW_MS = 15_000;

/**
 * Brings nodes their shares of a change that has been stored, and says what is not on air yet. It only saves them
 * the wait: each also reads the database. It never rejects.
 */
export async function rollOut(
  layout: Pick<Layout, "config" | "placements">,
  nodes: Node[],
  deed: Deed,
  { peers, roster }: { peers: Peers; roster: Roster },
): Promise<string[]> {
  async function tell(node: Node): Promise<string[]> {
    const own = (deed.parts ?? [deed])
      .filter(({ routeId = "" }) => layout.placements.get(routeId)?.node === node.name)
      .map(({ routeId, act }) => ({ routeId, act }));
    const change = {
      share: shareOf(layout, node.name),
      limit: deed.limit,
      ...(deed.parts ? { parts: own } : own[0]),
    };
    const unanswered = node.state === "up" ? [`${Named(node.name)} has not taken the change yet.`] : [];
    if (!roster.mayAnswer(node)) return unanswered;
    return peers.call(node, "follow", change, { timeoutMs: FOLLOW_MS }).catch(() => unanswered);
  }
  return (await Promise.all(nodes.map(tell))).flat();
}
