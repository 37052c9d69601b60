import { type Control, partsOf } from "@patchbay/srt-control";
import { type Deed, holdBackOverdue, type NetworkOptions, planOf } from "@patchbay/srt-control/placement";
import type { SrtToolkit } from "@patchbay/srt-toolkit";
import { Named } from "../nodes/node.ts";
import type { Share } from "../peers/calls.ts";
import { markRecorded } from "../store/placements.ts";
import type { Database } from "../store/tables.ts";
import type { Roster } from "../watch/roster.ts";
import { arrivalText } from "./arrival.ts";
import { configOf, readShare } from "./shares.ts";
import type { WarmRoutes } from "./warm-routes.ts";

interface Parts {
  db: Database;
  roster: Roster;
  warm: WarmRoutes;
  control: Control;
  history: SrtToolkit["history"];
  network: NetworkOptions;
  isOutdated(): boolean;
  checkSchema(): Promise<void>;
}

/** Keeps this node running its share of the routes, whether it reads that from the database or a peer brings it. */
export class OwnRoutes {
  readonly #parts: Parts;
  /** By route id, the fence under which it is held. */
  #fences = new Map<string, number>();
  #unrecordedUpTo = 0;
  #hasWaited = false;

  /** Control has started on `first` already. */
  constructor(parts: Parts, first: Share) {
    this.#parts = parts;
    this.#passHistory(first);
  }

  get config() {
    return this.#parts.control.reconciler.plan.config;
  }

  /** Says what is not on air yet. A share older than the one that runs changes nothing. */
  async follow(given: Share, edit: Deed = {}): Promise<string[]> {
    const { control, network, roster, warm, isOutdated } = this.#parts;
    const { reconciler } = control;
    if (given.revision <= this.config.revision) return reconciler.apply(reconciler.plan, edit);
    this.#hasWaited = false;
    const share = isOutdated() ? this.#withoutNews(given) : given;
    this.#passHistory(share);
    const config = configOf(share);
    holdBackOverdue(config, warm.engine, Date.now());
    const pending = await reconciler.apply(planOf(config, network), edit);
    const subjects = new Set(partsOf(edit).map(({ routeId }) => routeId));
    const isIgnored = share !== given && share.routes.some(({ id }) => subjects.has(id));
    return isIgnored ? [...pending, `${Named(roster.name)} applies no edits until it is upgraded.`] : pending;
  }

  /** Catches up with the database. */
  async refresh(): Promise<void> {
    const { db, roster, warm, isOutdated, checkSchema } = this.#parts;
    if (roster.revision > this.config.revision) {
      await checkSchema();
      const { config } = this;
      const share = await readShare(
        db,
        roster.name,
        [...config.routes.keys()],
        isOutdated() ? config : undefined,
      );
      // The node that moves a route here says when the old one has closed it, and is given a moment to.
      this.#hasWaited = !this.#hasWaited && share.routes.some(({ id }) => warm.has(id));
      // The engine may be slow, and the lookout must not wait for it.
      if (!this.#hasWaited) void this.follow(share);
    }
    const upTo = this.#unrecordedUpTo;
    if (upTo > 0) await markRecorded(db, roster.name, upTo);
    if (upTo === this.#unrecordedUpTo) this.#unrecordedUpTo = 0;
  }

  /** A newer version's routes may mean what this one does not know. So it only closes what has left or was stopped. */
  #withoutNews(share: Share): Share {
    const { routes: held, aliases } = this.config;
    const routes = share.routes.flatMap(({ id, wanted }) => {
      const route = held.get(id);
      return route ? [wanted.running ? route : { ...route, wanted }] : [];
    });
    const placements = share.placements.filter(({ route_id }) => held.has(route_id));
    return { ...share, routes, placements, aliases: [...aliases.values()] };
  }

  #passHistory({ routes, placements, elsewhere }: Share): void {
    const { history, warm, roster } = this.#parts;
    const running = new Set(routes.flatMap(({ id, wanted }) => (wanted.running ? [id] : [])));
    for (const routeId of elsewhere) if (this.#fences.has(routeId)) history.release(routeId);
    const arrived = new Set<string>();
    for (const row of placements) {
      const { route_id: routeId, fence, reason, since } = row;
      if (this.#fences.get(routeId) === fence) continue;
      warm.reveal(routeId);
      arrived.add(routeId);
      if (row.is_recorded) continue;
      const isLoss = reason === "lost" && since !== null && running.has(routeId);
      const lostAt = isLoss ? Math.round(Date.now() - (roster.now - since)) : undefined;
      history.takeOver(routeId, { text: running.has(routeId) ? arrivalText(row) : undefined, lostAt });
      this.#unrecordedUpTo = Math.max(this.#unrecordedUpTo, fence);
    }
    // The lease's holder closes a route that has moved without telling control, which would miss its return.
    for (const { id } of arrived.size > 0 ? warm.engine.specs() : [])
      if (arrived.has(id) && !warm.engine.snapshot(id)) void warm.engine.removeRoute(id).catch(() => {});
    this.#fences = new Map(placements.map(({ route_id, fence }) => [route_id, fence]));
  }
}
