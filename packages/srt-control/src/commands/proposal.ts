import type { Reservation } from "@patchbay/srt-engine";
import type { Config } from "../model/config.ts";
import type { NetworkOptions } from "../network/network.ts";
import { checkPlan } from "../plan/check.ts";
import { planOf } from "../plan/plan.ts";
import type { Reconciler } from "../reconcile/reconciler.ts";
import { loadConfig } from "../store/load.ts";
import type { Database } from "../store/tables.ts";
import type { Draft, Edit, Interruption } from "./command.ts";
import { interruptionsOf } from "./guard.ts";
import { holdPorts } from "./hold-ports.ts";

/** Runs a command on a copy of a configuration. It has no effect, and may be called again. */
export type Compose = (
  before: Config,
  live: Draft["live"],
) => { after: Config; edit: Edit; actor: Draft["actor"] };

/** An edit that has passed the checks of every machine that it touches, and how to carry it out. */
export interface Proposal {
  before: Config;
  after: Config;
  edit: Edit;
  live: Draft["live"];
  interruptions: Interruption[];
  /** Opens what can be opened before anything is closed. If it rejects, nothing is changed. */
  prepare(held: Reservation[]): Promise<void>;
  /** Stores what the configuration does not hold, in the change's transaction. */
  store?(trx: Database): Promise<void>;
  /** Puts it on air, and says what is not yet. It never rejects. */
  apply(): Promise<string[]>;
}

/** The proposal of a gateway that runs every route itself. */
export async function proposeAlone(
  compose: Compose,
  { db, reconciler, ...network }: NetworkOptions & { db: Database; reconciler: Reconciler | undefined },
): Promise<Proposal> {
  const live = (routeId: string) => reconciler?.snapshot(routeId);
  await reconciler?.saveBoot();
  const before = await loadConfig(db);
  const { after, edit, actor } = compose(before, live);
  const [was, will] = [planOf(before, network), planOf(after, network)];
  checkPlan(was, will, actor);
  return {
    before,
    after,
    edit,
    live,
    interruptions: interruptionsOf(was, will, { live }),
    prepare: async (held) => reconciler && holdPorts(was, will, reconciler, held),
    apply: async () => reconciler?.apply(will, edit) ?? [],
  };
}
