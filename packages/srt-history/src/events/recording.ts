import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { DatabaseError } from "@patchbay/database";
import type { Engine } from "@patchbay/srt-engine";
import { SECOND } from "@patchbay/wording";
import pLimit from "p-limit";
import type { Failures } from "../failures/failures.ts";
import type { Sample } from "../metrics/metrics-store.ts";
import { type Checkpoint, readCheckpoints, readOngoingOutages } from "../storage/checkpoint.ts";
import { migrateHistory } from "../storage/migrations.ts";
import { SLOT } from "../storage/slots.ts";
import { readOpenSpans } from "../storage/spans.ts";
import type { HistoryDb } from "../storage/tables.ts";
import { type AuditEntry, auditRow } from "./audit.ts";
import { catchUp, type Predecessor } from "./catch-up.ts";
import type { Checkup } from "./faults.ts";
import { type Held, type HeldFile, markOf } from "./held-file.ts";
import { IncidentFeed } from "./incidents.ts";
import { Journal, openAfter } from "./journal.ts";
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
const HELD_LOST =
  "The history that was held back at the last stop could not be read, so the time before this may be incomplete.";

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
  heldFile: HeldFile | undefined;
}

const impatient = (work: Promise<unknown>) =>
  Promise.race([work, delay(PATIENCE_MS, undefined, { ref: false })]);

/** Records the engine's events from the last checkpoint on. What the database refuses waits in memory. */
export async function startRecording(options: RecordingOptions) {
  const { db, engine, names, failures, predecessor, node, heldFile } = options;
  // Any other error is no fault of the machine, such as a database from a newer version.
  const firstMigration = migrateHistory(db).catch((error) => {
    if (!(error instanceof DatabaseError)) throw error;
  });
  await impatient(firstMigration);
  const refreshNames = () => names.refresh().catch(() => {});
  await refreshNames();
  const stored = (await readCheckpoints(db).catch(() => undefined))?.get(node);
  const found = await heldFile?.read(stored);
  let held = found === "damaged" ? undefined : found;
  const heldSamples = held?.samples ?? [];
  const last = held?.checkpoint ?? stored;
  const readOutages = () => failures.attempt(READ_OUTAGES, () => readOngoingOutages(db, node));
  let ongoing = await readOutages();
  // Those that cannot be read now are ended by the sweep.
  const spans = await readOpenSpans(db, node).catch(() => []);

  const journal = new Journal(db, node, held?.rows);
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
  recorder.resume(openAfter(ongoing ?? [], held?.rows.outages), openAfter(spans, held?.rows.spans));
  if (found === "damaged") recorder.notice("events_lost", HELD_LOST);
  catchUp(recorder, engine, last, names.routes.keys(), predecessor);
  const moves = new Moves({ db, node, engine, journal, recorder });
  const windows = new Windows({
    recorder,
    isElsewhere: (routeId) => moves.isMoving(routeId) || moves.disowns(routeId, Date.now(), Date.now()),
    tell: (alarm) => feed.tell(alarm),
  });
  let cursor = engine.cursor;
  let checkedUpTo = last?.state.checkedUpTo ?? last?.state.cursor ?? cursor;
  let checkedAt = Date.now();
  const unsubscribe = engine.subscribe((event) => {
    if (event.type === "snapshots") return;
    cursor = event.cursor;
    moves.record(event);
  });

  const startedAt = clock.elapsed();
  let writtenAt = startedAt;
  let ending: Checkpoint["state"]["ending"];
  let [isMigrated, isSwept, isEndWritten] = [false, false, false];
  const writer = randomUUID();
  let storedMark = stored && markOf(stored);
  const inTurn = pLimit(1);
  let nextWrite: Promise<true | undefined> | undefined;

  function checkpoint(): Checkpoint {
    recorder.countRoutes(Date.now());
    const state = {
      cursor,
      checkedUpTo,
      writer,
      ending,
      clock: clock.state,
      follower: feed.state,
      untold: feed.untold,
      restarts: outages.state,
      faults: recorder.faults.state,
    };
    return { at: Date.now(), running: Object.fromEntries(running), state };
  }

  async function write(): Promise<true> {
    nextWrite = undefined;
    if (!isMigrated) await migrateHistory(db);
    isMigrated = true;
    if (node) await moves.settle();
    await names.save();
    const now = clock.elapsed();
    const isEnd = ending !== undefined;
    const isHeartbeat = running.size > 0 && now - writtenAt >= HEARTBEAT_MS;
    await journal.write(checkpoint(), isHeartbeat);
    if (isHeartbeat) writtenAt = now;
    [storedMark, isEndWritten] = [writer, isEnd];
    if (held) heldFile?.remove();
    held = undefined;
    return true;
  }

  /** Callers share the write that has not begun yet, so that none pile up behind a lock. */
  const save = () => (nextWrite ??= inTurn(() => failures.attempt("write the history", write)));

  /** Ends the outages of routes that did not come back, and those that could not be read at the start. */
  async function sweep(): Promise<void> {
    const open = await readOngoingOutages(db, node);
    const at = startedAt + clock.state.stepped;
    const isLeftOver = (row: { at: number; route_id: string }) =>
      row.at <= at && !moves.hasArrived(row.route_id) && !windows.awaitsStart(row.route_id);
    for (const row of open.filter(isLeftOver)) outages.endMissed(row, at, running.has(row.route_id));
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
    recordCheckup: (checkup: Checkup) => {
      [checkedUpTo, checkedAt] = [engine.cursor, Date.now()];
      if (!moves.isMoving(checkup.routeId)) recorder.recordCheckup(checkup);
    },
    checkedUpTo: () => checkedUpTo,
    /** The samples that the last process could not store. They are given once. */
    takeHeldSamples: () => heldSamples.splice(0),
    /** After `stop`: what the next process must store, if there is anything. */
    heldBack(unsent: Sample[]): Held | undefined {
      // With no checkpoint to follow, nothing would tell this database from another.
      if (storedMark === undefined || (isEndWritten && unsent.length === 0)) return undefined;
      const samples = unsent.filter(({ owner, at }) => !moves.disowns(owner, at, at + SLOT));
      // A write may have been committed, though its answer never came.
      return { follows: [storedMark, writer], checkpoint: checkpoint(), rows: journal.waiting, samples };
    },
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
      if (!(await save())) return journal.trim();
      // Tried again, so that the failure ends with its cause.
      ongoing ??= await readOutages();
      if (isDue) await failures.attempt(READ_OUTAGES, sweep);
    },
    async stop(handOver: boolean): Promise<void> {
      unsubscribe();
      recorder.releaseAll();
      if (!handOver) recorder.endAll(Date.now(), "shut_down");
      for (const routeId of running.keys()) recorder.faults.noteAway(routeId, checkedAt);
      ending = handOver ? "handed_over" : "shut_down";
      await save();
    },
  };
}
