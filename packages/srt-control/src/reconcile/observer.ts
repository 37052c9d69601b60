import { setTimeout as delay } from "node:timers/promises";
import { type Engine, type EngineEvent, isLoss } from "@patchbay/srt-engine";
import { isoTime, SECOND } from "@patchbay/wording";
import pLimit from "p-limit";
import type { Config } from "../model/config.ts";
import type { Logger } from "../model/logger.ts";
import { type Holds, type Observation, saveObservation } from "../store/observed.ts";
import type { Database } from "../store/tables.ts";

/** A longer wait for a locked database would use up the time in which a stop must save the history. */
const STOP_PATIENCE_MS = SECOND;

/** Stores the switches that the engine makes, so that a route starts again on the source that it was on. */
export function observeSources(
  { db, engine, logger, holds }: { db: Database; engine: Engine; logger: Logger; holds?: Holds },
  { routes }: Config,
) {
  /** Only the latest of each route and source waits, for as long as the database refuses it. */
  const unsaved = new Map<string, Observation>();
  const saving = pLimit(1);
  let isFailing = false;

  async function save(): Promise<void> {
    try {
      for (const [key, observation] of [...unsaved]) {
        await saveObservation(db, observation, holds);
        if (unsaved.get(key) === observation) unsaved.delete(key);
      }
      isFailing = false;
    } catch (err) {
      if (!isFailing) logger.warn({ err }, "Could not store what happened to a source; retrying");
      isFailing = true;
    }
  }

  function hear(event: EngineEvent): void {
    if (event.type === "switch") {
      const { routeId, fromSourceId, toSourceId, reason } = event;
      const at = isoTime(event.at);
      unsaved.set(routeId, { sourceId: toSourceId, choice: { reason, at } });
      if (fromSourceId && isLoss(reason))
        unsaved.set(fromSourceId, { sourceId: fromSourceId, state: { last_failure_at: at } });
    }
    if (unsaved.size > 0 && saving.pendingCount === 0) void saving(save);
  }

  // An engine that lived on has switched by itself meanwhile.
  for (const event of engine.eventsSince(undefined).events) {
    const route = routes.get(event.routeId ?? "");
    if (route?.wanted.running && isoTime(event.at) > (route.choice.at ?? "")) hear(event);
  }
  const unsubscribe = engine.subscribe(hear);
  return {
    /** It never rejects. */
    observe(observation: Observation): Promise<void> {
      unsaved.set(`probe ${observation.sourceId}`, observation);
      return saving(save);
    },
    async stop(): Promise<void> {
      unsubscribe();
      await Promise.race([saving(save), delay(STOP_PATIENCE_MS, undefined, { ref: false })]);
    },
  };
}
