import type { Engine, Reservation, RouteSpec } from "@patchbay/srt-engine";
import pLimit, { type LimitFunction } from "p-limit";
import { maySee } from "../model/actor.ts";
import type { Config } from "../model/config.ts";
import type { Logger } from "../model/logger.ts";
import { endpointLabel, type Route } from "../model/route.ts";
import { liveEndpoint } from "../model/view.ts";
import type { NetworkOptions } from "../network/network.ts";
import { systemAddresses } from "../network/system.ts";
import { type Plan, planOf, whyLeftOut } from "../plan/plan.ts";
import { loadConfig, loadRevision } from "../store/load.ts";
import { saveWanted } from "../store/save.ts";
import type { Database } from "../store/tables.ts";
import { bootRoutes, holdBackOverdue, unstoredBoot } from "./boot.ts";

const CHECK_MS = 1000;
const MOST_TOLD = 10;

/** What the engine must do once for a route, which no stored state can express. */
export type Act =
  | { type: "start" | "reopen" }
  | { type: "switch"; sourceId: string }
  | { type: "disconnect"; connectionId: string };

/** The route that a change is about and what to do to it, or several such. */
export interface Deed {
  routeId?: string;
  act?: Act;
  parts?: Deed[];
  /** Only routes with one of these tags are told of. A plan may bring another process's changes with it. */
  limit?: readonly string[] | undefined;
}

interface ReconcilerOptions extends NetworkOptions {
  db: Database;
  engine: Engine;
  logger: Logger;
  clock?: (() => number) | undefined;
  /** With one, every plan comes through `apply`, and booting is its business. */
  placement?: object | undefined;
}

const comparable = (spec: RouteSpec | undefined) =>
  JSON.stringify(spec && { ...spec, activeSourceId: undefined });

/** Brings the engine to the wanted state, and goes on trying. It needs the database only to hear of changes. */
export class Reconciler {
  readonly #options: ReconcilerOptions;
  readonly #turns = new Map<string, LimitFunction>();
  /** By route id, until the engine has done them. */
  readonly #acts = new Map<string, Act[]>();
  readonly #failing = new Set<string>();
  #plan: Plan;
  #addresses = JSON.stringify(systemAddresses());
  #unsavedStarts: Route[];
  #timer: NodeJS.Timeout | undefined;
  #reading: Promise<void> | undefined;

  /** With `adopt`, the engine's routes are taken over as they are, and it is no boot. */
  constructor(options: ReconcilerOptions, config: Config, adopt: boolean) {
    this.#options = options;
    if (options.placement) this.#unsavedStarts = [];
    else this.#unsavedStarts = adopt ? unstoredBoot(config, options.engine) : bootRoutes(config, options);
    for (const route of this.#unsavedStarts) config.routes.set(route.id, route);
    holdBackOverdue(config, options.engine, options.clock?.() ?? Date.now());
    this.#plan = planOf(config, options);
  }

  get plan(): Plan {
    return this.#plan;
  }

  snapshot(routeId: string) {
    return this.#options.engine.snapshot(routeId);
  }

  /** Resolves once every route has been tried. One that fails holds up no other. */
  async start(): Promise<void> {
    this.#timer = setInterval(() => this.#check(), CHECK_MS).unref();
    await Promise.all(this.#differing().map((routeId) => this.#sync(routeId)));
    this.#check();
  }

  /** A boot puts routes on air without a write, which a full disk would refuse. It is owed before the next change. */
  async saveBoot(): Promise<void> {
    if (this.#unsavedStarts.length === 0) return;
    await this.#options.db.transaction().execute(async (trx) => {
      for (const { id, wanted } of this.#unsavedStarts) await saveWanted(trx, id, wanted);
    });
    this.#unsavedStarts = [];
  }

  /** Holds the ports that a running route is about to need. */
  reserve(spec: RouteSpec): Promise<Reservation> {
    return this.#inTurn(spec.id, () => this.#options.engine.reserve(spec));
  }

  /** Puts a plan that was just stored on air, and says what is not yet. It never rejects. */
  async apply(plan: Plan, deed: Deed): Promise<string[]> {
    const before = this.#plan;
    if (plan.config.revision >= before.config.revision) this.#plan = plan;
    const deeds = (deed.parts ?? [deed]).map(({ routeId = "", act }) => ({ routeId, act }));
    for (const { routeId, act } of deeds)
      if (act) this.#acts.set(routeId, [...(this.#acts.get(routeId) ?? []), { ...act }]);
    const changed = new Set([
      ...deeds.map(({ routeId }) => routeId),
      ...[...plan.specs.keys()].filter(
        (id) => comparable(before.specs.get(id)) !== comparable(plan.specs.get(id)),
      ),
    ]);
    const behind = new Set([...this.#differing(), ...this.#turns.keys()]);
    // What has left the plan is closed now too: another node may be about to open it.
    const due = [...behind].filter((id) => changed.has(id) || !plan.specs.has(id));
    const done = await Promise.all(due.map((id) => this.#sync(id)));
    if (done.includes(false)) return ["The engine has not taken the change yet."];

    const opened = new Set(
      deeds.flatMap(({ routeId, act }) => (act?.type === "start" || act?.type === "reopen" ? routeId : [])),
    );
    const endpoints = [...changed].flatMap((id) => {
      const route = plan.specs.has(id) && plan.config.routes.get(id);
      return route && maySee({ tags: deed.limit }, route) ? route.endpoints : [];
    });
    const failures = endpoints.flatMap((endpoint) => {
      const { state, problem } = liveEndpoint(this.snapshot(endpoint.routeId), endpoint.id) ?? {};
      const reason = state === "failed" ? problem?.message : whyLeftOut(endpoint, plan);
      const [was, is] = [before, plan].map(({ placed }) => JSON.stringify(placed.get(endpoint.id)?.spec));
      const whose = deed.parts
        ? ` of route ${JSON.stringify(plan.config.routes.get(endpoint.routeId)?.name)}`
        : "";
      return reason && (opened.has(endpoint.routeId) || was !== is)
        ? [`The ${endpointLabel(endpoint)}${whose} could not be opened: ${reason}`]
        : [];
    });
    return failures.length > MOST_TOLD
      ? [...failures.slice(0, MOST_TOLD), `Nor could ${failures.length - MOST_TOLD} more.`]
      : failures;
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    await this.#reading;
    await Promise.all([...this.#turns.values()].map((turn) => turn(() => {})));
  }

  #check(): void {
    const addresses = JSON.stringify(systemAddresses());
    if (addresses !== this.#addresses) this.#plan = planOf(this.#plan.config, this.#options);
    this.#addresses = addresses;
    for (const routeId of this.#differing()) if (!this.#turns.has(routeId)) void this.#sync(routeId);
    if (this.#options.placement) return;
    this.#reading ??= this.#noting("database", () => this.#followDatabase()).then(() => {
      this.#reading = undefined;
    });
  }

  /** Another process may have run a command. */
  async #followDatabase(): Promise<void> {
    const { db } = this.#options;
    await this.saveBoot();
    if ((await loadRevision(db)) <= this.#plan.config.revision) return;
    const config = await loadConfig(db);
    if (config.revision > this.#plan.config.revision) this.#plan = planOf(config, this.#options);
  }

  #differing(): string[] {
    const running = new Map(this.#options.engine.specs().map((spec) => [spec.id, spec]));
    const { specs } = this.#plan;
    return [...new Set([...specs.keys(), ...running.keys(), ...this.#acts.keys()])].filter(
      (id) => this.#acts.has(id) || comparable(running.get(id)) !== comparable(specs.get(id)),
    );
  }

  /** Tells whether the engine has followed. It acts on what is wanted when the route's turn comes. */
  #sync(routeId: string): Promise<boolean> {
    return this.#inTurn(routeId, () => this.#noting(routeId, () => this.#follow(routeId)));
  }

  async #follow(routeId: string): Promise<void> {
    const { engine } = this.#options;
    const [spec, route] = [this.#plan.specs.get(routeId), this.#plan.config.routes.get(routeId)];
    const acts = this.#acts.get(routeId) ?? [];
    const activeSourceId = this.snapshot(routeId)?.activeSourceId ?? route?.choice.sourceId ?? undefined;
    if (!spec || acts.some(({ type }) => type === "reopen")) await engine.removeRoute(routeId);
    // It is closed once, however often opening it fails.
    for (const act of acts) if (act.type === "reopen") act.type = "start";
    if (spec) await engine.setRoute({ ...spec, activeSourceId });
    for (const act of spec ? acts : []) {
      if (act.type === "disconnect") await engine.disconnect(routeId, act.connectionId);
      if (act.type === "switch" && spec?.sources.some(({ id }) => id === act.sourceId))
        await engine.switchSource(routeId, act.sourceId);
    }
    const later = this.#acts.get(routeId)?.slice(acts.length) ?? [];
    if (later.length > 0) this.#acts.set(routeId, later);
    else this.#acts.delete(routeId);
  }

  /** Logs the first of a run of failures. The next check tries again. */
  async #noting(subject: string, work: () => Promise<void>): Promise<boolean> {
    try {
      await work();
      this.#failing.delete(subject);
    } catch (err) {
      if (!this.#failing.has(subject))
        this.#options.logger.error({ err, subject }, "Could not reach the wanted state; retrying");
      this.#failing.add(subject);
    }
    return !this.#failing.has(subject);
  }

  async #inTurn<Result>(routeId: string, work: () => Promise<Result>): Promise<Result> {
    const turn = this.#turns.get(routeId) ?? pLimit(1);
    this.#turns.set(routeId, turn);
    return turn(() =>
      work().finally(() => {
        if (turn.pendingCount === 0) this.#turns.delete(routeId);
      }),
    );
  }
}
