import { SECOND } from "@patchbay/wording";
import type { Run } from "../commands/run.ts";
import { ControlError } from "../model/control-error.ts";
import type { Logger } from "../model/logger.ts";
import type { Route } from "../model/route.ts";
import { type Due, positionOf } from "../schedule/due.ts";
import { followSchedule, NOT_DUE, THE_SCHEDULE } from "./follow.ts";
import { type Duty, newsOf, problemOf, type ScheduleWatcher } from "./news.ts";

/** The first tries follow quickly: another node may be just about to free the output. */
const RETRIES = { quick: 5, thenEveryMs: 5 * SECOND };

interface SchedulerOptions {
  run: Run;
  clock(): number;
  /** The routes that this machine runs. Undefined while it cannot make changes yet. */
  own(): Iterable<Route> | undefined;
  /** The routes that it looks after for machines that are gone. */
  unattended(): Route[];
  isOpenHere(routeId: string): boolean;
  watcher: ScheduleWatcher | undefined;
  logger: Logger;
}

/**
 * Starts and stops routes by their schedules. It keeps no timer for any boundary: each second it compares the clock
 * with each route's stored mark, so whatever was missed, for whatever reason, is still due.
 */
export class Scheduler {
  readonly #options: SchedulerOptions;
  readonly #failures = new Map<string, { at: number; tries: number; triedAt: number; problem: string }>();
  #timer: NodeJS.Timeout | undefined;
  #working: Promise<void> | undefined;

  constructor(options: SchedulerOptions) {
    this.#options = options;
    this.#tick();
  }

  async stop(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    await this.#working;
  }

  #tick(): void {
    // Boundaries are whole seconds, and a timer may fire a moment early.
    this.#timer = setTimeout(() => this.#tick(), SECOND + 2 - (Date.now() % SECOND)).unref();
    const { clock, own, unattended, watcher, isOpenHere } = this.#options;
    const [now, routes] = [clock(), own()];
    if (!routes) return;
    const others = new Set(unattended());
    const duties: Duty[] = [];
    const work = new Map<string, Due>();
    for (const route of [...routes, ...others]) {
      const { due, expectedSince: since } = this.#positionOf(route, now) ?? {};
      const { id: routeId, wanted } = route;
      if (this.#failures.get(routeId)?.at !== due?.at) this.#failures.delete(routeId);
      const problem = this.#failures.get(routeId)?.problem;
      // Another machine's route is answered for by the one that takes it, if any can.
      if (since !== undefined && (!others.has(route) || (problem && !wanted.running)))
        duties.push({ routeId, since, isStarted: wanted.running, problem });
      if (due?.act === "stop" && !isOpenHere(routeId)) watcher?.hear({ type: "closed", routeId, at: due.at });
      if (due && this.#mayTry(routeId)) work.set(routeId, due);
    }
    watcher?.expect(duties);
    if (work.size === 0) return;
    this.#working ??= this.#work(work).then(() => {
      this.#working = undefined;
    });
  }

  /** A zone that this Node does not know, say, must not hold up the other routes. */
  #positionOf(route: Route, now: number) {
    try {
      return positionOf(route, now);
    } catch (err) {
      this.#options.logger.error({ err, routeId: route.id }, "Could not read a schedule");
      return undefined;
    }
  }

  #mayTry(routeId: string): boolean {
    const { tries = 0, triedAt = 0 } = this.#failures.get(routeId) ?? {};
    return tries < RETRIES.quick || performance.now() - triedAt >= RETRIES.thenEveryMs;
  }

  /** Stops come first, so that one route can hand its output to another. */
  async #work(work: Map<string, Due>): Promise<void> {
    const inOrder = [...work].sort(([, a], [, b]) => Number(a.act === "start") - Number(b.act === "start"));
    for (const [routeId, due] of inOrder) if (this.#timer) await this.#follow(routeId, due);
  }

  async #follow(routeId: string, { at }: Due): Promise<void> {
    const { run, clock, watcher, logger } = this.#options;
    try {
      const now = clock();
      const { before } = await run(followSchedule(routeId, () => now), { actor: THE_SCHEDULE });
      this.#failures.delete(routeId);
      for (const news of newsOf(before.routes.get(routeId) as Route, now)) watcher?.hear(news);
    } catch (err) {
      if (err instanceof ControlError && err.code === NOT_DUE) return;
      const tries = (this.#failures.get(routeId)?.tries ?? 0) + 1;
      if (tries === 1) logger.warn({ err, routeId }, "Could not follow a route's schedule; retrying");
      this.#failures.set(routeId, { at, tries, triedAt: performance.now(), problem: problemOf(err) });
    }
  }
}
