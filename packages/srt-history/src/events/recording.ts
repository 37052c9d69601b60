import { setTimeout as delay } from "node:timers/promises";
import { DatabaseError } from "@patchbay/database";
import type { Engine } from "@patchbay/srt-engine";
import { SECOND } from "@patchbay/wording";
import pLimit from "p-limit";
import type { Failures } from "../failures/failures.ts";
import { type Checkpoint, readCheckpoints, readOngoingOutages } from "../storage/checkpoint.ts";
import { migrateHistory } from "../storage/migrations.ts";
import { readOpenSpans } from "../storage/spans.ts";
import type { HistoryDb } from "../storage/tables.ts";
import { type AuditEntry, auditRow } from "./audit.ts";
import { catchUp, type Predecessor } from "./catch-up.ts";
import type { Checkup } from "./faults.ts";
import { IncidentFeed } from "./incidents.ts";
import { Journal } from "./journal.ts";
import { Moves, type Takeover } from "./moves.ts";
import type { Names } from "./names.ts";
import { Recorder } from "./recorder.ts";
import { Windows } from "./windows.ts";

/** How long a caller waits for a write, which then goes on without it. */
const PATIENCE_MS = 2 * SECOND;
const HEARTBEAT_MS = 5 * SECOND;
/** By now the engine has been given every route that is meant to run. */
const RESUMED_WITHIN_MS = 20 * SECOND;
const READ_OUTAGES = "read the history's outages";

export type WatchedEngine = Pick<Engine, "pid" | "snapshot" | "subscribe" | "cursor" | "eventsSince">;

interface RecordingOptions {
  db: HistoryDb;
  engine: WatchedEngine;
  names: Names;
  failures: Failures;
  predecessor: Predecessor | undefined;
  /** Empty for a single gateway. */
  node: string;
  onRow: Journal["onRow"];
}

const impatient = (work: Promise<unknown>) =>
  Promise.race([work, delay(PATIENCE_MS, undefined, { ref: false })]);

/** Records the engine's events from the last checkpoint on. What the database refuses waits in memory. */
export async function startRecording(options: RecordingOptions) {
  const { db, engine, names, failures, predecessor, node } = options;
  // Any other error is no fault of the machine, such as a database from a newer version.
  const firstMigration = migrateHistory(db).catch((error) => {
    if (!(error instanceof DatabaseError)) throw error;
  });
  await impatient(firstMigration);
  const refreshNames = () => names.refresh().catch(() => {});
  await refreshNames();
  const last = (await readCheckpoints(db).catch(() => undefined))?.get(node);
  const readOutages = () => failures.attempt(READ_OUTAGES, () => readOngoingOutages(db, node));
  let ongoing = await readOutages();
  // Those that cannot be read now are ended by the sweep.
  const spans = await readOpenSpans(db, node).catch(() => []);

  const journal = new Journal(db, node);
  journal.onRow = options.onRow;
  const feed = new IncidentFeed(last?.state.follower, last?.state.untold);
  const recorder = new Recorder({
    journal,
    engine,
    node,
    running: last?.running,
    routeCount: () => names.routes.size,
    tell: (one) => feed.tell(one),
  });
  const { clock, outages, running } = recorder;
  outages.restore(last?.state.restarts);
  recorder.resume(ongoing ?? [], spans);
  catchUp(recorder, engine, last, names.routes.keys(), predecessor);
  const moves = new Moves({ db, node, engine, journal, recorder });
  const windows = new Windows({
    recorder,
    isElsewhere: (routeId) => moves.isMoving(routeId) || moves.disowns(routeId, Date.now(), Date.now()),
    tell: (alarm) => feed.tell(alarm),
  });
  let cursor = engine.cursor;
  const unsubscribe = engine.subscribe((event) => {
    if (event.type === "snapshots") return;
    cursor = event.cursor;
    moves.record(event);
  });

  const startedAt = clock.elapsed();
  let writtenAt = startedAt;
  let ending: Checkpoint["state"]["ending"];
  let [isMigrated, isSwept] = [false, false];
  const inTurn = pLimit(1);
  let nextWrite: Promise<true | undefined> | undefined;

  async function write(): Promise<true> {
    nextWrite = undefined;
    if (!isMigrated) await migrateHistory(db);
    isMigrated = true;
    if (node) await moves.settle();
    await names.save();
    const now = clock.elapsed();
    recorder.countRoutes(Date.now());
    const state = {
      cursor,
      ending,
      clock: clock.state,
      follower: feed.state,
      untold: feed.untold,
      restarts: outages.state,
    };
    const isHeartbeat = running.size > 0 && now - writtenAt >= HEARTBEAT_MS;
    await journal.write({ at: Date.now(), running: Object.fromEntries(running), state }, isHeartbeat);
    if (isHeartbeat) writtenAt = now;
    return true;
  }

  /** Callers share the write that has not begun yet, so that none pile up behind a lock. */
  const save = () => (nextWrite ??= inTurn(() => failures.attempt("write the history", write)));

  /** Ends the outages of routes that did not come back, and those that could not be read at the start. */
  async function sweep(): Promise<void> {
    const stored = await readOngoingOutages(db, node);
    const at = startedAt + clock.state.stepped;
    const isLeftOver = (row: { at: number; route_id: string }) =>
      row.at <= at && !moves.hasArrived(row.route_id) && !windows.awaitsStart(row.route_id);
    for (const row of stored.filter(isLeftOver)) outages.endMissed(row, at, running.has(row.route_id));
    for (const row of (await readOpenSpans(db, node)).filter(isLeftOver)) {
      if (!running.has(row.route_id)) recorder.spans.forget(row.route_id);
      recorder.spans.endMissed(row, at);
    }
    isSwept = true;
  }

  void save();
  return {
    recorder,
    feed,
    windows,
    recordCheckup: (checkup: Checkup) =>
      void (moves.isMoving(checkup.routeId) || recorder.recordCheckup(checkup)),
    takeOver(routeId: string, takeover: Takeover = {}): void {
      if (!node) return;
      moves.takeOver(routeId, takeover);
      names.followSoon();
      void save();
    },
    release: (routeId: string) => void (node && moves.release(routeId)),
    /** Resolves to the test of which routes' measurements are another node's, once that is known. */
    async disowned(): Promise<Moves["disowns"]> {
      await inTurn(() => moves.settle());
      return moves.disowns.bind(moves);
    },
    /** Brings the tables up to date. It never rejects, and gives up waiting for a database that is locked. */
    save: async () => void (await impatient(save())),
    async recordAudit(entry: AuditEntry): Promise<void> {
      journal.add("audit", auditRow(entry));
      await impatient(save());
    },
    async refreshNames(): Promise<void> {
      await refreshNames();
      await impatient(save());
    },
    async tick(): Promise<void> {
      recorder.tick();
      const isDue = !isSwept && clock.elapsed() - startedAt >= RESUMED_WITHIN_MS;
      if (!(await save())) return;
      // Tried again, so that the failure ends with its cause.
      ongoing ??= await readOutages();
      if (isDue) await failures.attempt(READ_OUTAGES, sweep);
    },
    async stop(handOver: boolean): Promise<void> {
      unsubscribe();
      recorder.releaseAll();
      if (!handOver) recorder.endAll(Date.now(), "shut_down");
      ending = handOver ? "handed_over" : "shut_down";
      await save();
    },
  };
}
