import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE, SECOND } from "@patchbay/wording";
import { retentionOf } from "../kinds/file/retention.ts";
import type { Logger } from "../model/logger.ts";
import type { Route } from "../model/route.ts";
import type { Plan } from "../plan/plan.ts";
import { loadRoutes } from "../store/load.ts";
import type { Database } from "../store/tables.ts";
import type { RecordingsFolder } from "./folder.ts";

/** A larger library is swept less often, so that it takes about a hundredth of the time. */
const PAUSE_MS = { least: 2 * SECOND, perDestination: SECOND };

export interface SweeperOptions {
  db: Database;
  logger: Logger;
  plan(): Plan;
}

/**
 * Applies each recording destination's limits, running or not. The files of one that has been deleted are under no
 * limit, and stay. Returns the way to stop.
 */
export function startSweeper(folder: RecordingsFolder, { db, logger, plan }: SweeperOptions): () => void {
  const stopping = new AbortController();
  const sizes = new Map<string, Map<string, number>>();
  let askedAt = Number.NEGATIVE_INFINITY;
  let lastFailure = "";

  /** A route that has moved to another machine has left its files here. */
  async function routesElsewhere(): Promise<Route[]> {
    if (performance.now() - askedAt < MINUTE) return [];
    askedAt = performance.now();
    return loadRoutes(db).catch(() => []);
  }

  async function sweep(): Promise<void> {
    if (await folder.isUnused()) return;
    const [library, { applyRetention }] = await Promise.all([
      folder.library(),
      import("@patchbay/recordings"),
    ]);
    const shelves = await library.shelves();
    const isHere = shelves.every(({ routeId }) => plan().config.routes.has(routeId));
    const others = new Map((isHere ? [] : await routesElsewhere()).map((route) => [route.id, route]));
    const failures = [];
    for (const shelf of shelves) {
      const route = plan().config.routes.get(shelf.routeId) ?? others.get(shelf.routeId);
      const link = route?.endpoints.find(({ id }) => id === shelf.destinationId)?.link;
      const retention = link?.type === "file" ? retentionOf(link) : {};
      const isLimited = retention.keepMs || retention.maxBytes;
      if (route && !isLimited) sizes.delete(shelf.destinationId);
      if (stopping.signal.aborted || !isLimited) continue;
      const known = sizes.get(shelf.destinationId) ?? new Map();
      sizes.set(shelf.destinationId, known);
      try {
        const files = (await applyRetention(library, shelf, retention, known)).map(({ name }) => name);
        const told = { ...shelf, count: files.length, from: files[0], to: files.at(-1) };
        if (files.length > 0) logger.info?.(told, "Deleted recordings that were past their limit");
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length > 0) throw failures[0];
  }

  void (async () => {
    while (!stopping.signal.aborted) {
      const err = await sweep().catch((error) => error);
      if (err && String(err) !== lastFailure) logger.error({ err }, "Could not delete old recordings");
      lastFailure = String(err);
      const restMs = PAUSE_MS.least + sizes.size * PAUSE_MS.perDestination;
      const { signal } = stopping;
      await sleep(restMs, undefined, { signal, ref: false }).catch(() => {});
    }
  })();
  // It is not waited for, since a disk that hangs must not hold up a reload.
  return () => stopping.abort();
}
