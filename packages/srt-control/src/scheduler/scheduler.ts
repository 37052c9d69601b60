import { SECOND } from "@patchbay/wording";
import type { Run } from "../commands/run.ts";
import { ControlError } from "../model/control-error.ts";
import type { Logger } from "../model/logger.ts";
import type { Route } from "../model/route.ts";
import { type Due, positionOf } from "../schedule/due.ts";
import { followSchedules, THE_SCHEDULE } from "./follow.ts";
import { type Duty, newsOf, problemOf, type ScheduleWatcher } from "./news.ts";

/** The first tries follow quickly: another node may be just about to free the output. */
const RETRIES = { quick: 5, thenEveryMs: 5 * SECOND };

interface Work {
  routeId: string;
  due: Due;
}

interface SchedulerOptions {
  run: Run;
  clock(): number;
  /** The routes that this machine runs. */
  own(): Iterable<Route>;
  /** The routes that it looks after for machines that are gone. Undefined while it can make no change. */
  unattended(): Route[] | undefined;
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
    const [now, left] = [clock(), unattended()];
    if (!left) return;
    const others = new Set(left);
    const duties: Duty[] = [];
    const work: Work[] = [];
    for (const route of [...own(), ...others]) {
      const { due, expectedSince: since } = positionOf(route, now) ?? {};
      const { id: routeId, wanted } = route;
      if (this.#failures.get(routeId)?.at !== due?.at) this.#failures.delete(routeId);
      const problem = this.#failures.get(routeId)?.problem;
      // Another machine's route is answered for by the one that takes it, if any can.
      if (since !== undefined && (!others.has(route) || (problem && !wanted.running)))
        duties.push({ routeId, since, isStarted: wanted.running, problem });
      if (due?.act === "stop" && !isOpenHere(routeId)) watcher?.hear({ type: "closed", routeId, at: due.at });
      if (due && this.#mayTry(routeId)) work.push({ routeId, due });
    }
    watcher?.expect(duties);
    if (work.length === 0) return;
    this.#working ??= this.#work(work).then(() => {
      this.#working = undefined;
    });
  }

  #mayTry(routeId: string): boolean {
    const { tries = 0, triedAt = 0 } = this.#failures.get(routeId) ?? {};
    return tries < RETRIES.quick || performance.now() - triedAt >= RETRIES.thenEveryMs;
  }

  /** Stops come first, so that one route can hand its output to another. One that failed before holds up none. */
  async #work(work: Work[]): Promise<void> {
    const hasFailed = ({ routeId }: Work) => this.#failures.has(routeId);
    for (const act of ["stop", "mark", "start"]) {
      const alike = work.filter(({ due }) => due.act === act);
      const batches = [alike.filter((one) => !hasFailed(one)), alike.filter(hasFailed)];
      for (const batch of batches) await this.#follow(batch);
    }
  }

  /** One change for all. If it is refused, it is halved until the routes at fault are alone. */
  async #follow(batch: Work[]): Promise<void> {
    if (batch.length === 0 || !this.#timer) return;
    const { run, clock, watcher } = this.#options;
    const [routeIds, now] = [batch.map(({ routeId }) => routeId), clock()];
    try {
      const { before, parts = [] } = await run(followSchedules(routeIds, now), { actor: THE_SCHEDULE });
      for (const routeId of routeIds) this.#failures.delete(routeId);
      const followed = parts.flatMap(({ routeId = "" }) => before.routes.get(routeId) ?? []);
      for (const news of followed.flatMap((route) => newsOf(route, now))) watcher?.hear(news);
    } catch (error) {
      if (batch.length === 1 || !(error instanceof ControlError)) return this.#noteFailure(batch, error);
      await this.#follow(batch.slice(0, batch.length / 2));
      await this.#follow(batch.slice(batch.length / 2));
    }
  }

  #noteFailure(batch: Work[], err: unknown): void {
    const routeIds = batch.map(({ routeId }) => routeId).filter((id) => !this.#failures.has(id));
    if (routeIds.length > 0)
      this.#options.logger.warn({ err, routeIds }, "Could not follow a schedule; retrying");
    for (const { routeId, due } of batch) {
      const tries = (this.#failures.get(routeId)?.tries ?? 0) + 1;
      this.#failures.set(routeId, { at: due.at, tries, triedAt: performance.now(), problem: problemOf(err) });
    }
  }
}
