import type { RouteSnapshot } from "@patchbay/srt-engine";
import { SECOND } from "@patchbay/wording";
import type { Logger } from "../failures/logger.ts";
import { floorTo, SLOT } from "../storage/slots.ts";
import { Averager } from "./averager.ts";
import { type MetricsQuery, type MetricsStore, type Sample, seriesKey } from "./metrics-store.ts";
import { routeSamples } from "./route-samples.ts";

/** About a day of one route, or a quarter of an hour of a hundred. */
export const MAX_UNSENT_SAMPLES = 50_000;
const SAMPLES_PER_WRITE = 5000;
/** Snapshots that follow a change of state come too close together to measure a rate. */
const SHORTEST_INTERVAL = SECOND / 2;
/** A slot stays open this much longer, for the snapshots that are on their way. */
const DELIVERY_TIME = SECOND / 2;

/** Averages what is measured into ten-second samples, and holds them until the store has taken them. */
export class MetricsRecorder {
  readonly store: MetricsStore;
  readonly #logger: Logger;
  readonly #open = new Averager(SLOT);
  readonly #snapshots = new Map<string, RouteSnapshot>();
  #unsent: Sample[];
  /** A store may need a moment before it returns what it was sent. */
  #justSent: Sample[] = [];
  #sending: Promise<void> | undefined;
  #flushedSlot = 0;
  #failure: Error | undefined;

  constructor(store: MetricsStore, logger: Logger, unsent: Sample[] = []) {
    this.store = store;
    this.#logger = logger;
    this.#unsent = unsent;
  }

  get unsent(): Sample[] {
    return this.#unsent;
  }

  /** Why the last write failed, if it did. */
  get failure(): Error | undefined {
    return this.#failure;
  }

  add(samples: Sample[], weight = 1): void {
    for (const sample of samples) this.#open.add(sample, weight);
  }

  addSnapshot(snapshot: RouteSnapshot): void {
    const before = this.#snapshots.get(snapshot.id);
    const interval = before ? snapshot.at - before.at : Number.POSITIVE_INFINITY;
    if (interval >= 0 && interval < SHORTEST_INTERVAL) return;
    this.#snapshots.set(snapshot.id, snapshot);
    // After a longer silence nobody knows when the counters grew.
    if (before && interval > 0 && interval <= SLOT) this.add(routeSamples(before, snapshot), interval);
  }

  forget(routeId: string): void {
    this.#snapshots.delete(routeId);
  }

  /** Writes the slots that are over. However often it is called, the store is tried once a slot. */
  async flush(): Promise<void> {
    const now = Date.now();
    const current = floorTo(now - DELIVERY_TIME, SLOT);
    if (current === this.#flushedSlot) return;
    this.#flushedSlot = current;
    // A slot in the future is from before the clock was set back.
    await this.#send(this.#open.take((at) => at < current || at > now));
  }

  async stop(): Promise<void> {
    await this.#send(this.#open.take(() => true));
  }

  /** The store's buckets, and for those that it lacks so far, what is still in memory. */
  async read(query: MetricsQuery): Promise<Sample[]> {
    const recent = new Averager(query.bucketMs);
    for (const sample of [...this.#justSent, ...this.#unsent, ...this.#open.averages()]) {
      if (sample.owner === query.owner && sample.at >= query.from && sample.at < query.to) recent.add(sample);
    }
    const stored = await this.store.read(query);
    const averages = recent.averages();
    const times = new Set(averages.map(({ at }) => at));
    const keyOf = (sample: Sample) => `${sample.at} ${seriesKey(sample)}`;
    const known = new Set(stored.filter(({ at }) => times.has(at)).map(keyOf));
    return [...stored, ...averages.filter((sample) => !known.has(keyOf(sample)))];
  }

  #send(samples: Sample[]): Promise<void> {
    this.#unsent = this.#unsent.concat(samples).slice(-MAX_UNSENT_SAMPLES);
    this.#sending ??= this.#drain().finally(() => {
      this.#sending = undefined;
    });
    return this.#sending;
  }

  async #drain(): Promise<void> {
    try {
      while (this.#unsent.length > 0) {
        const batch = this.#unsent.slice(0, SAMPLES_PER_WRITE);
        await this.store.write(batch);
        // The oldest may have been dropped meanwhile, so the batch is found again by its last sample.
        this.#unsent = this.#unsent.slice(this.#unsent.indexOf(batch.at(-1) as Sample) + 1);
        this.#justSent = batch;
        this.#failure = undefined;
      }
    } catch (err) {
      if (!this.#failure) this.#logger.warn({ err }, "Could not store metrics; holding the newest in memory");
      this.#failure = err instanceof Error ? err : new Error(String(err));
    }
  }
}
