import type { Reconciler } from "@patchbay/srt-control/placement";
import type { Reservation } from "@patchbay/srt-engine";
import type { Node } from "../nodes/node.ts";
import type { Peers } from "../peers/peers.ts";
import type { Roster } from "../watch/roster.ts";

const PATIENCE = { timeoutMs: 5000 };

interface Parts {
  roster: Roster;
  peers: Peers;
}

/**
 * Has another node try the ports that its running routes are about to need. It does not hold them, since this node may
 * never tell it to let go. One that does not answer holds up no change.
 */
export function reserverOn(node: Node, { roster, peers }: Parts): Pick<Reconciler, "reserve"> {
  let last = Promise.resolve<Reservation["failures"]>([]);
  let isSilent = !roster.mayAnswer(node);
  const noAnswer = () => {
    isSilent = true;
    return [];
  };
  return {
    async reserve(spec) {
      last = last.then(() =>
        isSilent ? [] : peers.call(node, "tryPorts", { spec }, PATIENCE).catch(noAnswer),
      );
      return { failures: await last, release: async () => {} };
    },
  };
}

/** Those of these ports that are free on every node that answers, since any may have to take a route over. */
export async function freeOnEveryNode(ports: number[], { roster, peers }: Parts): Promise<number[]> {
  let free = ports;
  // In turn, or two nodes on one machine would each find the other's trial in the way.
  for (const node of roster.nodes.values())
    if (node.name === roster.name || roster.mayAnswer(node))
      free = await peers.call(node, "freePorts", { ports: free }, PATIENCE).catch(() => free);
  return free;
}
