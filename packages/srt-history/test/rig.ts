import { setImmediate as settle } from "node:timers/promises";
import { openSqlite } from "@patchbay/test-support";
import { vi } from "vitest";
import { startHistory } from "../src/index.ts";
import { useFakeClock } from "./clock.ts";
import { fakeEngine } from "./engine.ts";
import { endpoint, route } from "./snapshots.ts";

/** The history on real SQLite and a clock that the test moves, fed with the events that an engine would send. */
export async function startRig({ metricsStore, db = openSqlite(), after = 0, heldHistoryPath } = {}) {
  const setClock = useFakeClock();
  const endpoints = ["Main", "Backup", "Studio"].map((name) => ({ id: name.toLowerCase(), name }));
  const routes = [
    { id: "r1", name: "Stadium", endpoints },
    { id: "r2", name: "Press room", endpoints: [] },
  ];
  const listeners = {};
  const subscriber = (name) => (listener) => {
    listeners[name] = listener;
    return () => delete listeners[name];
  };
  const active = { r1: "main" };
  const counters = { bytes: 0, packets: 0 };
  const warn = vi.fn();
  const options = {
    db,
    metricsStore,
    heldHistoryPath,
    logger: { warn },
    catalog: async () => structuredClone(routes),
    node: {
      id: "patchbay@test",
      databasePath: "/data/patchbay.db",
      subscribe: subscriber("node"),
      stop() {},
    },
  };

  const rig = {
    db,
    routes,
    active,
    warn,
    setClock,
    engine: undefined,
    /** What the history has told its follower. */
    incidents: [],
    emit: (event) => rig.engine.emit({ at: Date.now(), routeId: "r1", ...event }),
    reading: (reading) => listeners.node({ at: Date.now(), ...reading }),
    status: (to, more) =>
      rig.emit({ type: "status", to, cause: null, sourceId: active[more?.routeId ?? "r1"] ?? null, ...more }),
    log(more) {
      const line = { endpointId: null, level: "INFO", category: "route", message: "Hello", droppedCount: 0 };
      rig.emit({ type: "log", ...line, ...more });
    },
    switchTo(toSourceId, more) {
      const details = { reason: "zero_bitrate", gapMs: 520, stallMs: 0, seamless: true, lostPackets: 0 };
      rig.emit({ type: "switch", fromSourceId: active.r1, toSourceId, ...details, ...more });
      active.r1 = toSourceId;
    },
    report: async (args = {}) => (await rig.history.incidentReport(args)).data,
    /** Edits the stored routes. */
    editRoutes(edit) {
      edit(routes);
      return rig.history.refreshNames();
    },
    async goLive() {
      rig.status("starting");
      rig.status("processing");
      await rig.pass(0);
    },
    /** Lets time pass second by second, with everything that is scheduled. */
    async pass(seconds, eachSecond) {
      for (let second = 0; second < seconds; second++) {
        vi.advanceTimersByTime(1000);
        await settle();
        eachSecond?.(second);
      }
    },
    /** Moves the clock, and runs nothing. */
    jump: (seconds) => vi.setSystemTime(Date.now() + seconds * 1000),
    /** Sends the first route's snapshots, once a second. */
    carry(seconds, bytesPerSecond) {
      const report = () => {
        const link = { packets: counters.packets, lostPackets: counters.packets / 50 };
        const snapshot = route(
          "r1",
          Date.now(),
          [endpoint("main", counters.bytes, link)],
          [endpoint("studio", counters.bytes)],
        );
        rig.emit({ type: "snapshots", routes: [snapshot] });
      };
      report();
      return rig.pass(seconds, () => {
        counters.bytes += bytesPerSecond;
        counters.packets += 100;
        report();
      });
    },
    /** With `adopt`, on the engine that was there before. */
    async start({ adopt = false } = {}) {
      if (!adopt) rig.engine = fakeEngine(active);
      rig.history = await startHistory({ ...options, engine: rig.engine });
      rig.history.follow(() => ({ observe: (incident) => rig.incidents.push(incident), state: () => null }));
      await settle();
    },
    /** Leaves the database as SIGKILL would: whatever was in memory is gone. */
    kill() {
      rig.engine.dropListeners();
      const now = Date.now();
      vi.clearAllTimers().setSystemTime(now);
    },
  };
  rig.jump(after);
  await rig.start();
  return rig;
}
