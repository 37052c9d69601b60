import { type Control, ControlError, type Request } from "@patchbay/srt-control";
import { type Compose, holdPorts, type Plan, type Proposal } from "@patchbay/srt-control/placement";
import type { Sighting } from "../peers/calls.ts";
import type { Peers } from "../peers/peers.ts";
import { type Layout, readLayoutAs } from "../store/layout.ts";
import { savePlacements } from "../store/placements.ts";
import { clusterTables, type Database } from "../store/tables.ts";
import type { Sightings } from "../views/sightings.ts";
import type { Roster } from "../watch/roster.ts";
import { judge } from "./judge.ts";
import { rowOf, withRows } from "./moves.ts";
import { rollOut } from "./roll-out.ts";
import { reserverOn } from "./try-ports.ts";
import { warmUp } from "./warm-up.ts";

interface Parts {
  db: Database;
  roster: Roster;
  peers: Peers;
  sightings: Sightings;
  reconciler: Control["reconciler"];
}

/** A command in a cluster. It is stored under the one revision, so the checks hold against every other node's. */
export async function propose(
  compose: Compose,
  { signal, dryRun }: Request,
  parts: Parts,
): Promise<Proposal> {
  const { db, roster, peers, sightings, reconciler } = parts;
  const layout = await readLayoutAs(db, roster.name);
  const verdict = await judgeLive(layout, compose, parts);
  const { after, edit, board, moves, onAirMoves, touched, live } = verdict;
  const rows = moves.map((move) => rowOf(move, after.revision));
  const deleted = [...layout.placements.keys()].filter((id) => !after.routes.has(id));
  const placements = withRows(layout.placements, rows);
  const moved = moves.map(({ route, from, to }) => ({
    route_id: route.id,
    from: from?.name ?? null,
    to: to.name,
  }));

  return {
    before: layout.config,
    after,
    edit: edit.wish ? { ...edit, details: { ...edit.details, moved } } : edit,
    live,
    interruptions: verdict.interruptions,
    async prepare(held) {
      // A route that moves has its ports tried by opening it.
      const staying = (plan: Plan) => {
        const specs = new Map(plan.specs);
        for (const { route } of onAirMoves) specs.delete(route.id);
        return { ...plan, specs };
      };
      for (const [node, [was, will]] of verdict.plans) {
        const reserver = node && (node.name === roster.name ? reconciler : reserverOn(node, parts));
        if (reserver) await holdPorts(was, staying(will), reserver, held);
      }
      if (!dryRun) await warmUp(onAirMoves, board, live, peers);
    },
    async store(trx) {
      // A node that was paused must not wake up and undo what its caller, who gave up, has done since.
      if (signal?.aborted)
        throw new ControlError("cancelled", "The call was cancelled, and nothing was changed.");
      await savePlacements(clusterTables(trx), rows, deleted);
      await verdict.storeWish(clusterTables(trx));
    },
    async apply() {
      // The old node first: two that send to one receiver would double every datagram.
      const leaving = touched.filter((node) => onAirMoves.some(({ from }) => from === node));
      const stored = { config: after, placements };
      const pending = await rollOut(stored, leaving, edit, parts);
      pending.push(
        ...(await rollOut(
          stored,
          touched.filter((node) => !leaving.includes(node)),
          edit,
          parts,
        )),
      );
      const subject = placements.get(edit.routeId ?? "");
      if (subject) await sightings.of([subject], layout, { remember: true });
      return pending;
    },
  };
}

/** Judges a command, and does so again with the live state of whichever other nodes' routes it looked at. */
async function judgeLive(layout: Layout, compose: Compose, { roster, sightings, reconciler }: Parts) {
  const seen = new Map<string, Sighting | undefined>();
  for (;;) {
    const missed = new Set<string>();
    const isAway = (id: string) => {
      const node = layout.placements.get(id)?.node;
      return Boolean(node && node !== roster.name && layout.config.routes.get(id)?.wanted.running);
    };
    function live(id: string) {
      if (!isAway(id)) return reconciler.snapshot(id);
      if (!seen.has(id)) missed.add(id);
      return seen.get(id)?.live;
    }
    const isUnseen = (id: string) =>
      isAway(id) &&
      !live(id) &&
      !seen.get(id) &&
      layout.nodes.get(layout.placements.get(id)?.node ?? "")?.state === "up";
    try {
      const verdict = judge(layout, compose, { live, isUnseen });
      if (missed.size === 0) return { ...verdict, live };
    } catch (error) {
      if (missed.size === 0) throw error;
    }
    const answers = await sightings.of(
      [...missed].flatMap((id) => layout.placements.get(id) ?? []),
      layout,
      { remember: true },
    );
    for (const id of missed) seen.set(id, answers.get(id));
  }
}
