import { maySee } from "@patchbay/srt-control";
import { controlTables, loadRoutes } from "@patchbay/srt-control/placement";
import type { Condition } from "@patchbay/srt-toolkit";
import type { Middleware } from "@patchbay/tool-registry";
import { isoTime } from "@patchbay/wording";
import { type Node, named } from "../nodes/node.ts";
import { timingOf } from "../nodes/timing.ts";
import { heardAt } from "../nodes/verdict.ts";
import type { Peers } from "../peers/peers.ts";
import { countRoutes } from "../store/placements.ts";
import type { Database } from "../store/tables.ts";
import { conditionsOf } from "../watch/conditions.ts";
import type { Roster } from "../watch/roster.ts";

const NO_READING = {
  cpu: null,
  ram: null,
  swap: null,
  la: null,
  storage: {},
  databases: {},
  network_in_bytes_per_sec: null,
  network_out_bytes_per_sec: null,
};

const OF_THIS_MACHINE = ["list_system_interfaces", "get_system_interface", "get_system_interfaces_raw"];

function interfacesOf({ network }: Node) {
  const all = Object.entries(network?.machine?.addresses ?? {});
  return Object.fromEntries(all.map(([name, addresses]) => [name, addresses?.map(({ cidr }) => cidr)]));
}

interface Parts {
  db: Database;
  roster: Roster;
  peers: Peers;
  conditions(): Condition[];
}

/** Makes `list_nodes` cover every node, and adds a node's part in the cluster to its record. */
export function listingNodes({ db, roster, peers, conditions }: Parts): Middleware {
  async function recordOf(node: Node, counts: Awaited<ReturnType<typeof countRoutes>>) {
    const isSelf = node.name === roster.name;
    const patience = { timeoutMs: timingOf(node.leaseMs).breakMs };
    const reading =
      roster.mayAnswer(node) && (await peers.call(node, "machine", {}, patience).catch(() => false));
    const { running = 0, stopped = 0 } = counts.find((row) => row.node === node.name) ?? {};
    return {
      host: `patchbay@${node.name}`,
      ...(typeof reading === "object" ? reading : NO_READING),
      status: isSelf ? "self" : node.state === "up" ? "up" : "down",
      name: node.name,
      url: node.url ?? null,
      version: node.version ?? null,
      draining: node.isDraining,
      last_heard_at: isoTime(heardAt(node)),
      routes: { running, stopped },
      interfaces: interfacesOf(node),
      problems: (isSelf ? conditions() : conditionsOf(node, roster)).map(({ message }) => message),
    };
  }

  return async ({ tool, context: { caller } }, next) => {
    const outcome = await next();
    if (outcome.ok && OF_THIS_MACHINE.includes(tool.name)) {
      const notes = [`This is ${named(roster.name)}. list_nodes has every node's interfaces.`];
      return roster.others.length > 0
        ? { ...outcome, data: { ...(outcome.data as object), notes } }
        : outcome;
    }
    if (!outcome.ok || (tool.name !== "list_nodes" && tool.name !== "get_self_node")) return outcome;
    const own =
      caller?.tags && (await loadRoutes(controlTables(db))).filter((route) => maySee(caller, route));
    const [{ nodes }, counts] = await Promise.all([
      roster.refresh(),
      countRoutes(
        db,
        own?.map(({ id }) => id),
      ),
    ]);
    const listed = [...nodes.values()].filter(
      ({ name }) => tool.name === "list_nodes" || name === roster.name,
    );
    const records = await Promise.all(listed.map((node) => recordOf(node, counts)));
    return { ok: true, data: { data: tool.name === "list_nodes" ? records : records[0] } };
  };
}
