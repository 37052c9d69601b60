import type { ToolOutcome } from "@patchbay/tool-registry";
import type { Kysely } from "kysely";
import { Named } from "./nodes/node.ts";
import { heardAt } from "./nodes/verdict.ts";
import type { Calls } from "./peers/calls.ts";
import { PeerError, Peers } from "./peers/peers.ts";
import { Signer } from "./peers/signer.ts";
import { readRoll } from "./store/nodes.ts";
import { clusterTables, migrateCluster } from "./store/tables.ts";

const HELLO_MS = 3000;
const INVOKE_MS = 300_000;

/**
 * Has one of the nodes run a tool, for a program that holds the cluster's key and is no node. Undefined while no
 * node is up, and null where one is and none could take the call.
 */
export async function invokeOnANode<Schema>(
  db: Kysely<Schema>,
  key: string,
  call: Parameters<Calls["invoke"]>[0],
): Promise<ToolOutcome | null | undefined> {
  // A database that no node has run on lacks these tables.
  await migrateCluster(clusterTables(db));
  const { nodes, now } = await readRoll(clusterTables(db));
  const skew = now - Date.now();
  const peers = new Peers("", new Signer(key, () => Date.now() + skew));
  const up = [...nodes.values()].filter((node) => node.state === "up" && now - heardAt(node) < node.leaseMs);
  for (const node of up) {
    // A node that has hung would take the call, and leave it unknown whether it had acted.
    if (!(await peers.call(node, "hello", {}, { timeoutMs: HELLO_MS }).catch(() => false))) continue;
    const outcome = await peers
      .call(node, "invoke", { ...call, isFirst: true }, { timeoutMs: INVOKE_MS })
      .catch((cause) => {
        if (cause instanceof PeerError && !cause.mayHaveActed) return null;
        throw new Error(`${Named(node.name)} stopped answering. It may have made the change.`, { cause });
      });
    if (outcome) return outcome;
  }
  return up.length > 0 ? null : undefined;
}
