import { hostname } from "node:os";
import { ControlError } from "@patchbay/srt-control";
import { type NetworkOptions, type Placement, systemAddresses } from "@patchbay/srt-control/placement";
import type { Engine } from "@patchbay/srt-engine";
import type { Condition, Logger, SrtToolkit } from "@patchbay/srt-toolkit";
import type { Kysely } from "kysely";
import { propose } from "./changes/propose.ts";
import { takeOver } from "./changes/take-over.ts";
import { freeOnEveryNode } from "./changes/try-ports.ts";
import { configOf, readShare } from "./here/shares.ts";
import { WarmRoutes } from "./here/warm-routes.ts";
import type { LastKnown } from "./lease/last-known.ts";
import { type Member, startMember } from "./member.ts";
import { Named } from "./nodes/node.ts";
import { Peers } from "./peers/peers.ts";
import { Signer } from "./peers/signer.ts";
import { saveProfile } from "./store/nodes.ts";
import { readPlacements } from "./store/placements.ts";
import { clusterTables, migrateCluster } from "./store/tables.ts";
import { gatheringRecordings } from "./views/recordings.ts";
import { Sightings } from "./views/sightings.ts";
import { clusterViews } from "./views/views.ts";
import { conditionsOf } from "./watch/conditions.ts";
import type { NodeNews } from "./watch/news.ts";
import { Roster } from "./watch/roster.ts";

export interface ClusterOptions<Schema> {
  /** A PostgreSQL that has control's tables. */
  db: Kysely<Schema>;
  /** The name and the holder of the lease that `takeLease` gave. */
  name: string;
  holder: string;
  /** Where the other nodes reach `serve`. */
  url: string;
  version: string;
  /** A secret that every node has, for the calls between them. */
  key: string;
  engine: Engine;
  /** As the toolkit is given them. The other nodes plan for this one with them. */
  network: NetworkOptions;
  logger: Logger;
  /** What is wrong with this node. */
  conditions(): Condition[];
  /** Asks the database whether a newer version has changed its tables. */
  isSchemaNewer(): Promise<boolean>;
  /** Keeps what `isStillCurrent` needs, out of others' reach. */
  remember(known: LastKnown): Promise<void>;
}

export type Cluster = Awaited<ReturnType<typeof joinCluster>>;

/** Finds this node's share of the routes. Start a toolkit with `forToolkit`, and give it to `start`. */
export async function joinCluster<Schema>(options: ClusterOptions<Schema>) {
  const { name, holder, url, version, network, logger, conditions, key, remember } = options;
  const db = clusterTables(options.db);
  let isTooOld = false;
  const isOutdated = () => isTooOld;
  /** Before anything is read that a migration may have changed. */
  async function checkSchema(): Promise<void> {
    isTooOld ||= await options.isSchemaNewer();
  }
  const publish = () =>
    saveProfile(db, name, holder, {
      url,
      version,
      isOutdated: isOutdated(),
      conditions: conditions(),
      network: { ...network, machine: { hostname: hostname(), addresses: systemAddresses() } },
    });
  await migrateCluster(db);
  await publish();
  const roster = new Roster(db, name);
  await takeOver(db, await roster.refresh(), name, logger);
  const first = await readShare(db, name, []);

  let member: Member | undefined;
  const started = () => member as Member;
  const warm = new WarmRoutes(options.engine);
  const signer = new Signer(key, () => roster.now);
  const peers = new Peers(name, signer, () => started().calls);
  const sightings = new Sightings(roster, peers);
  const parts = { db, roster, peers, sightings };

  const placement: Placement = {
    share: configOf(first),
    ...clusterViews({ ...parts, share: () => started().own.config }),
    networks: () => [...roster.nodes.values()].flatMap((node) => node.network ?? []),
    freePorts: (ports) => freeOnEveryNode(ports, parts),
    unattended: () => (isOutdated() ? undefined : member?.unattended()),
    listRecordings: gatheringRecordings(roster, peers),
    async propose(compose, request) {
      const { steward, toolkit } = started();
      await checkSchema();
      if (isOutdated()) {
        const message = `${Named(name)} is older than the database, and makes no changes. Upgrade it, or use another node.`;
        throw new ControlError("node_outdated", message);
      }
      await steward.settled;
      return propose(compose, request, { ...parts, reconciler: toolkit.control.reconciler });
    },
    holds: async (trx, routeId) =>
      (await readPlacements(clusterTables(trx), { routeIds: [routeId] })).get(routeId)?.node === name,
  };

  return {
    forToolkit: { engine: warm.engine, placement, nodeName: name },
    /** What is wrong with the other nodes. */
    conditions: (): Condition[] => roster.others.flatMap((node) => conditionsOf(node, roster)),
    /** `onNews` hears of a node that is lost or back, on one node of the cluster. */
    start(toolkit: SrtToolkit, onNews: (news: NodeNews) => void) {
      const shared = {
        ...parts,
        warm,
        signer,
        network,
        first,
        publish,
        onNews,
        logger,
        conditions,
        isOutdated,
        checkSchema,
        key,
        remember,
      };
      member = startMember(toolkit, shared);
      return member.outside;
    },
  };
}
