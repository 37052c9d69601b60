import { freshPostgres, openPostgres, proxyTo } from "@patchbay/test-support/postgres";
import { vi } from "vitest";
import { startHistory } from "../src/index.ts";
import { useFakeClock } from "./clock.ts";
import { fakeEngine } from "./engine.ts";
import { endpoint, route } from "./snapshots.ts";

/** Histories on one real PostgreSQL, each behind a proxy. Time moves, and a history writes, only when told to. */
export async function startNodes() {
  const url = await freshPostgres();
  const db = openPostgres(url);
  useFakeClock();
  const catalog = { version: 1, routes: ["r1", "r2", "r3"].map((id) => ({ id, name: id, endpoints: [] })) };

  async function start(nodeName, heldHistoryPath?) {
    const [link, engine, told] = [await proxyTo(url), fakeEngine({}), []];
    let onReading = (_reading) => {};
    const subscribe = (listener) => {
      onReading = listener;
      return () => {};
    };
    const history = await startHistory({
      ...{ db: openPostgres(link.url), engine, nodeName, logger: { warn() {} } },
      heldHistoryPath,
      catalog: async () => structuredClone(catalog.routes),
      catalogVersion: async () => catalog.version,
      node: { id: `patchbay@${nodeName}`, subscribe, stop() {} },
    });
    history.follow(() => ({ observe: (incident) => told.push(incident), state: () => null }));
    const emit = (event) => engine.emit({ at: Date.now(), cause: null, sourceId: null, ...event });
    /** A history's own wait for a write ends sooner than a write on a busy machine may. */
    async function save() {
      emit({
        type: "log",
        routeId: "r3",
        level: "INFO",
        category: "route",
        message: "Mark",
        droppedCount: 0,
      });
      const own = db.selectFrom("history_heartbeat").select("state_json").where("node", "=", nodeName);
      do await history.save();
      while (link.isOpen && !(await own.executeTakeFirst())?.state_json.includes(`"${engine.cursor}"`));
    }
    return {
      ...{ history, link, told, save },
      reading: (cpu) =>
        onReading({ at: Date.now(), cpu, ram: 1, swap: null, loadAverages: [], interfaces: [], storage: [] }),
      /** Goes through the statuses, and writes. */
      async status(routeId, ...statuses) {
        for (const to of statuses) emit({ type: "status", routeId, to });
        await save();
      },
      carry(routeId, bytesPerSecond) {
        const snapshot = (at, bytes) => route(routeId, at, [endpoint("main", bytes)], []);
        emit({ type: "snapshots", routes: [snapshot(Date.now() - 1000, 0)] });
        emit({ type: "snapshots", routes: [snapshot(Date.now(), bytesPerSecond)] });
      },
    };
  }

  return {
    start,
    catalog,
    pass: (seconds) => vi.setSystemTime(Date.now() + seconds * 1000),
    rows: (table) => db.selectFrom(table).selectAll().orderBy("at").execute(),
  };
}
