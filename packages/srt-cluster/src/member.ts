import type { Route } from "@patchbay/srt-control";
import type { NetworkOptions } from "@patchbay/srt-control/placement";
import type { Condition, Logger, SrtToolkit } from "@patchbay/srt-toolkit";
import { fencedTools } from "@patchbay/srt-toolkit/tools";
import { rollOut } from "./changes/roll-out.ts";
import { keepingLastKnown } from "./here/keep-last-known.ts";
import { isForwarded, ownCalls } from "./here/own-calls.ts";
import { OwnRoutes } from "./here/own-routes.ts";
import type { WarmRoutes } from "./here/warm-routes.ts";
import { clusterFront } from "./http/front.ts";
import type { LastKnown } from "./lease/last-known.ts";
import { DEFAULT_LEASE_MS, timingOf } from "./nodes/timing.ts";
import type { Share } from "./peers/calls.ts";
import type { Peers } from "./peers/peers.ts";
import type { Signer } from "./peers/signer.ts";
import { repeat } from "./plumbing/repeat.ts";
import { Steward } from "./steward.ts";
import { layoutCache } from "./store/layout.ts";
import { sharedQuestions } from "./store/questions.ts";
import type { Database } from "./store/tables.ts";
import { forwarding } from "./tools/forward.ts";
import { listingNodes } from "./tools/list-nodes.ts";
import { maintenanceTools } from "./tools/maintenance-tools.ts";
import { namingStandby } from "./tools/standby.ts";
import { notingMissingRecordings } from "./views/recordings.ts";
import { Lookout } from "./watch/lookout.ts";
import type { NodeNews } from "./watch/news.ts";
import type { Roster } from "./watch/roster.ts";
import { Speaker } from "./watch/speaker.ts";
import { readUnattended } from "./watch/unattended.ts";

interface Parts {
  db: Database;
  roster: Roster;
  peers: Peers;
  signer: Signer;
  warm: WarmRoutes;
  network: NetworkOptions;
  first: Share;
  key: string;
  remember(known: LastKnown): Promise<void>;
  checkSchema(): Promise<void>;
  logger: Logger;
  /** Tells the others that this control plane lives, and what its machine is like. */
  publish(): Promise<void>;
  onNews(news: NodeNews): void;
  conditions(): Condition[];
  isOutdated(): boolean;
}

export type Member = ReturnType<typeof startMember>;

/** A control plane's part in the cluster, from the start of its toolkit. */
export function startMember(toolkit: SrtToolkit, given: Parts) {
  const { control, history, registry } = toolkit;
  const parts = { ...given, toolkit, control, history };
  const { db, roster, peers, warm, logger, publish } = parts;
  const { tickMs, breakMs } = timingOf(roster.self?.leaseMs ?? DEFAULT_LEASE_MS);
  const readLayout = layoutCache(db);
  const own = new OwnRoutes(parts, parts.first);
  const steward = new Steward(parts);
  const lookout = new Lookout({
    ...parts,
    onBehind: async (node) => rollOut(await readLayout(), [node], {}, parts),
  });

  const speaker = new Speaker(parts);
  let [hasFailed, lastPid, isEngineAlive] = [false, warm.engine.pid, true];
  const calls = ownCalls({
    ...parts,
    own,
    lately: () => speaker.lately(),
    isEngineAlive: () => isEngineAlive && warm.engine.isUp,
    hasDatabase: () => !hasFailed && roster.ageMs < breakMs,
  });
  for (const tool of fencedTools(toolkit, (own) => maintenanceTools(own.control))) registry.register(tool);
  for (const middleware of [
    listingNodes(parts),
    namingStandby(readLayout),
    notingMissingRecordings(roster),
    forwarding(parts),
  ])
    registry.use(middleware);

  let unattended: Route[] = [];
  async function tick(): Promise<void> {
    isEngineAlive = warm.engine.pid === lastPid;
    lastPid = warm.engine.pid;
    hasFailed = await roster.refresh().then(
      () => false,
      () => true,
    );
    if (hasFailed) return;
    let roll = { nodes: roster.nodes, now: roster.now };
    // First, since a node that has just woken is sending what another sends too.
    await own.refresh();
    if (parts.conditions().some(({ code }) => code === "schema_newer")) await parts.checkSchema();
    await publish();
    if (await lookout.look(roll)) roll = await roster.refresh();
    await steward.tend(roll);
    unattended = await readUnattended(roster, readLayout);
  }
  const stopTicking = repeat(tickMs, tick, (err) =>
    logger.warn({ err }, "Could not tend the cluster; retrying"),
  );

  // Apart from the tick, which must not wait for a disk.
  const keep = keepingLastKnown(parts);
  const warnUnkept = (err: unknown) =>
    logger.warn({ err }, "Could not save this node's routes for a start without the database");
  const stopKeeping = repeat(tickMs, keep, warnUnkept);

  const outside = {
    /** Goes in front of the HTTP handler, for the other nodes' calls and for requests that belong on one of them. */
    front: clusterFront({ ...parts, own, calls }),
    /** Whether a route is on this node. */
    has: (routeId: string) => own.config.routes.has(routeId),
    /** Whether a call has been passed on by another node. */
    isForwarded,
    /** For the questions that any node may get the answer to. */
    questions: sharedQuestions(db),
    /** Whether this node is the one to tell of a fault of the database, which every node sees. */
    speaksForAll: (code: string) => speaker.speaksForAll(code),
    async stop(): Promise<void> {
      const stopping = stopTicking();
      peers.giveUpOn();
      await Promise.all([stopping, stopKeeping().then(keep).catch(warnUnkept), warm.stop()]);
      peers.giveUpOn();
      await lookout.settled();
    },
  };
  return { calls, own, steward, toolkit, outside, unattended: () => unattended };
}
