import { DatabaseError } from "@patchbay/database";
import { MINUTE, SECOND } from "@patchbay/wording";
import type { Kysely } from "kysely";
import { routeChart } from "./charts/route-chart.ts";
import type { Predecessor } from "./events/catch-up.ts";
import { HeldFile } from "./events/held-file.ts";
import type { Follower } from "./events/incidents.ts";
import { type Catalog, Names } from "./events/names.ts";
import { startRecording, type WatchedEngine } from "./events/recording.ts";
import type { Windows } from "./events/windows.ts";
import { type Failure, Failures } from "./failures/failures.ts";
import type { Logger } from "./failures/logger.ts";
import { freeSpace } from "./free-space.ts";
import { type NodeMonitor, startNodeMonitor } from "./machine/node-monitor.ts";
import { MetricsRecorder } from "./metrics/metrics-recorder.ts";
import type { MetricsStore, Sample } from "./metrics/metrics-store.ts";
import { nodeSamples } from "./metrics/node-samples.ts";
import { createSqlMetricsStore } from "./metrics/sql-store.ts";
import { readEvents, readStatusChanges } from "./queries/events.ts";
import { readFleetSeries } from "./queries/fleet-series.ts";
import { readLogs, readLogValues } from "./queries/logs.ts";
import { readNodeSeries } from "./queries/node-series.ts";
import type { OwnRoute, Records } from "./queries/records.ts";
import { readRouteAnalytics } from "./queries/route-analytics.ts";
import { recordsWithin } from "./queries/within.ts";
import { repeat } from "./repeat.ts";
import { incidentReport } from "./reports/incident-report.ts";
import { deleteExpired } from "./storage/retention.ts";
import { SLOT } from "./storage/slots.ts";
import type { AuditRow, EventRow, HistoryDb, LogRow } from "./storage/tables.ts";
import { putBackAudit, takeUnforwardedAudit } from "./storage/unforwarded-audit.ts";

export interface HistoryOptions<Tables> {
  db: Kysely<Tables>;
  engine: WatchedEngine;
  catalog: Catalog;
  logger: Logger;
  /** The database itself when unset. */
  metricsStore?: MetricsStore;
  /** For the machine's readings, which include the file's size. */
  databasePath?: string;
  /** A file for what the database has not taken by a stop, which the next start takes in. With none, that is lost. */
  heldHistoryPath?: string;
  /** In a cluster, where each node records its own routes in the one database. */
  nodeName?: string;
  /** In a cluster: a number that changes whenever the catalog does. */
  catalogVersion?: () => Promise<number>;
  /** By route, the times between its scheduled windows, which availability leaves out. */
  breaks?: Records["breaks"];
  /** Hears of each event and log line as it is recorded, whether the database takes it or not. */
  onRow?: (row: EventRow | LogRow) => void;
  /** Reads this machine when unset. */
  node?: NodeMonitor;
  /** How the last process on this engine ended, if the host knows. Otherwise the database tells. */
  predecessor?: Predecessor;
}

export type History = Awaited<ReturnType<typeof startHistory>>;

/** Records what the engine and the machine report. Start it before any route, and stop it before the engine. */
export async function startHistory<Tables>(options: HistoryOptions<Tables>) {
  const { engine, logger, predecessor, nodeName = "", onRow } = options;
  const db = options.db as unknown as HistoryDb;
  const failures = new Failures(logger);
  const names = new Names(db, options.catalog, nodeName ? options.catalogVersion : undefined);
  const heldFile = options.heldHistoryPath ? new HeldFile(options.heldHistoryPath, logger) : undefined;
  const parts = { db, engine, names, failures, heldFile };
  const recording = await startRecording({ ...parts, predecessor, node: nodeName, onRow });
  const { recorder } = recording;
  const store = options.metricsStore ?? createSqlMetricsStore(db);
  /** A node that was cut off must not overwrite what the route's new node has measured. */
  async function writeOwn(samples: Sample[]): Promise<void> {
    const disowns = await recording.disowned();
    await store.write(samples.filter(({ owner, at }) => !disowns(owner, at, at + SLOT)));
  }
  const isShared = nodeName && !options.metricsStore;
  const ownStore = isShared ? { ...store, write: writeOwn } : store;
  const metrics = new MetricsRecorder(ownStore, logger, recording.takeHeldSamples());
  const node = options.node ?? startNodeMonitor(options);

  const records: Records = { db, names, metrics, node, nodeName, failures, breaks: options.breaks };
  /** A query first writes what is still in memory, so that it sees everything up to now. */
  function queriesOf(ownRoutes?: () => Promise<OwnRoute[]>) {
    const query =
      <Args, Result>(read: (records: Records, args: Args) => Promise<Result>) =>
      async (args: Args) => {
        names.followSoon();
        await recording.save();
        return read(ownRoutes ? recordsWithin(records, await ownRoutes()) : records, args);
      };
    return {
      events: query(readEvents),
      statusChanges: query(readStatusChanges),
      logs: query(readLogs),
      logValues: query(readLogValues),
      routeSeries: query(readRouteAnalytics),
      fleetSeries: query(readFleetSeries),
      nodeSeries: query(readNodeSeries),
      incidentReport: query(incidentReport),
      routeChart: query(routeChart),
    };
  }

  const subscriptions = [
    node.subscribe((reading) => metrics.add(nodeSamples(node.id, reading))),
    engine.subscribe((event) => {
      if (event.type === "snapshots") for (const route of event.routes) metrics.addSnapshot(route);
      if (event.type === "status" && event.to === null) metrics.forget(event.routeId);
    }),
  ];
  let tidiedAt = recorder.clock.elapsed();
  async function tidy(signal: AbortSignal) {
    await metrics.store.maintain?.(signal);
    await deleteExpired(db, signal);
    tidiedAt = recorder.clock.elapsed();
  }
  /** One that failed is tried again soon, so that `failure` ends with its cause. */
  const tidyIfDue = async (signal: AbortSignal) =>
    recorder.clock.elapsed() - tidiedAt >= 5 * MINUTE &&
    failures.attempt("delete old history", () => tidy(signal));
  const jobs = repeat([
    { everyMs: SECOND, run: recording.tick },
    { everyMs: SECOND, run: () => metrics.flush() },
    { everyMs: 10 * SECOND, run: tidyIfDue },
  ]);

  return {
    ...queriesOf(),
    /** For a caller who is limited to some routes: the queries, which then know no others, and what a tool records. */
    within: (ownRoutes: () => Promise<OwnRoute[]>) => ({
      ...queriesOf(ownRoutes),
      nodeSeries: queriesOf().nodeSeries,
      machine: node.current,
      recordAudit: recording.recordAudit,
      recordProbeFailure: recorder.recordProbeFailure.bind(recorder),
    }),
    machine: node.current,
    recordProbeFailure: recorder.recordProbeFailure.bind(recorder),
    /** Takes the state of a running route's endpoints and picture, whenever it may have changed. */
    recordCheckup: recording.recordCheckup,
    /** The engine's cursor at the last checkup, which at first is an earlier process's. */
    checkedUpTo: recording.checkedUpTo,
    /** When a route that has been on air lost its feed, while it lacks it. From memory. */
    feedLostAt: (routeId: string) => recorder.outages.feedLostAt(routeId),
    /** Takes what the routes' schedules have on air, and what they could not do. */
    scheduleWatcher: recording.windows as Pick<Windows, "expect" | "hear">,
    /** A route's faults that are news and go on, from memory. */
    faultsOf: (routeId: string) => recorder.spans.allOpen(routeId).filter(({ cause }) => cause !== null),
    /** In a cluster: goes on with a route's history where its last node left it. Call it before the route starts. */
    takeOver: recording.takeOver,
    /** In a cluster: call it before closing a route that another node will take, so that this reads as no stop. */
    release: recording.release,
    /** Puts a sentence about the gateway itself into the timeline. */
    recordNotice: (text: string) => recorder.notice("other", text),
    /** Resolves once the entry is on disk, unless the database refuses it. Call it outside any transaction. */
    recordAudit: recording.recordAudit,
    /** Audit entries for a log server. Each is given once, to one node. */
    takeUnforwardedAudit: (most: number) => takeUnforwardedAudit(db, most),
    putBackAudit: (rows: AuditRow[]) => putBackAudit(db, rows),
    /** Call it after a change to the routes has been committed. It never rejects. */
    refreshNames: recording.refreshNames,
    nameOf: (id: string) => names.nameOf(id),
    /** Tells one follower of incidents, starting with those that it missed. Returns the way to stop. */
    follow: (create: (savedState: unknown) => Follower) => recording.feed.follow(create),
    /** Milliseconds for measuring lengths of time, unaffected by restarts and by setting the clock. */
    elapsed: () => recorder.clock.elapsed(),
    save: recording.save,
    /** Deletes the oldest records until a SQLite file has this much room inside. Resolves to how many. */
    freeSpace: (bytes = 16e6) => freeSpace(db, bytes),
    /** Why the database is not being kept up, while it is not. */
    get failure(): Failure | undefined {
      const error = metrics.failure;
      return (
        failures.worst ??
        (error instanceof DatabaseError ? { code: error.code, message: error.message } : undefined)
      );
    },
    /** With `handOver` the routes run on, and the next process goes on where this one ends. */
    async stop({ handOver = false } = {}): Promise<void> {
      for (const unsubscribe of subscriptions) unsubscribe();
      node.stop();
      const hold = () => heldFile?.write(recording.heldBack(metrics.unsent));
      // A database that hangs may keep the process waiting until it is killed.
      const early = setTimeout(hold, SECOND);
      await Promise.all([jobs.stop(), recording.stop(handOver), metrics.stop()]);
      clearTimeout(early);
      hold();
    },
  };
}
