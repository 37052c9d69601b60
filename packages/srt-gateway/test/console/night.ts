import { join } from "node:path";
import { setImmediate as settle } from "node:timers/promises";
import { startHistory } from "@patchbay/srt-history";
import { openSqlite } from "@patchbay/test-support";
import { DAY, MINUTE, SECOND } from "@patchbay/wording";
import { vi } from "vitest";

/** 20:00 UTC, so long ago that only the roll-ups are still kept. */
const DUSK = Math.floor(Date.now() / DAY) * DAY - 3 * DAY + 20 * 60 * MINUTE;
/** The time at so many minutes into the night. */
export const night = (minutes) => DUSK + minutes * MINUTE;

/** Stands in for an engine that has just been started. */
function newEngine() {
  const listeners = new Set();
  return {
    cursor: "",
    eventsSince: () => ({ continues: false, events: [], lost: 0 }),
    snapshot: () => undefined,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    emit(event) {
      for (const listener of listeners) listener({ at: Date.now(), ...event });
    },
  };
}

/**
 * Has the real history record ten hours of a route into a stopped gateway's database, on a clock that runs fast:
 * an outage of a minute at 23:00 and of ten at 02:00, a switch at 03:00, and a crash from 05:00 to 05:04.
 */
export async function recordNight(dataDir, route) {
  const [realNow, db] = [Date.now(), openSqlite(join(dataDir, "patchbay.db"))];
  // Or the history would take the night for a clock that was set back.
  await db.deleteFrom("history_heartbeat").execute();
  vi.useFakeTimers({ now: DUSK, toFake: ["Date", "setInterval", "clearInterval"] });
  const steady = vi
    .spyOn(process.hrtime, "bigint")
    .mockImplementation(() => BigInt(Date.now() - DUSK) * 1_000_000n);
  try {
    await playNight(db, route, realNow);
  } finally {
    vi.useRealTimers();
    steady.mockRestore();
  }
  return db;
}

async function playNight(db, { id: routeId, name, sources, destinations }, realNow) {
  const [main, backup] = sources.map(({ id }) => id);
  const catalog = async () => [{ id: routeId, name, endpoints: [...sources, ...destinations] }];
  const node = { id: "night", subscribe: () => () => {}, stop() {} };
  const checks = destinations.map(({ id }) => ({ kind: "taker_lost", endpointId: id, fault: null }));
  let [engine, history, active, isOnAir, bytes] = [undefined, undefined, main, false, 0];

  function status(to, cause = null) {
    isOnAir = to === "processing";
    engine.emit({ type: "status", routeId, to, cause, sourceId: active });
    history.recordCheckup({ routeId, at: Date.now(), isOnAir, activeSourceId: active, checks });
  }

  async function boot() {
    engine = newEngine();
    history = await startHistory({ db, engine, catalog, node, logger: console });
    status("starting");
    status("processing");
  }

  /** Lets the history's own jobs write, and roll up. */
  async function runJobs() {
    const now = Date.now();
    vi.setSystemTime(now - 10 * SECOND).advanceTimersByTime(10 * SECOND);
    await history.save();
    for (let turn = 0; turn < 10; turn++) await settle();
  }

  /** In turns of 3 and 5 Mbit/s, so that only an average gives 4. */
  async function carryUntil(minutes) {
    while (Date.now() < night(minutes)) {
      vi.setSystemTime(Date.now() + 10 * SECOND);
      if (isOnAir) bytes += ((Date.now() % (20 * SECOND) ? 3e6 : 5e6) / 8) * 10;
      const srt = {
        rttMs: 40,
        negotiatedLatencyMs: 200,
        bandwidthMbps: 50,
        rateMbps: 4,
        packets: bytes / 1250,
        lostPackets: bytes / 250_000,
        retransmittedPackets: 0,
        droppedPackets: 0,
        nacks: 0,
      };
      const snapshot = {
        ...{ id: routeId, at: Date.now(), activeSourceId: active },
        sources: sources.map(({ id }) => ({
          id,
          bytes,
          connections: isOnAir && id === active ? [{ id: "c", srt }] : [],
        })),
        destinations: destinations.map(({ id }) => ({ id, bytes, connections: [] })),
      };
      engine.emit({ type: "snapshots", routes: [snapshot] });
      if (Date.now() % (20 * MINUTE) === 0) await runJobs();
    }
  }

  await boot();
  for (const [from, to] of [
    [180, 181],
    [360, 370],
  ]) {
    await carryUntil(from);
    status("reconnecting", "The sender fell silent.");
    await carryUntil(to);
    status("processing");
  }
  await carryUntil(420);
  const gap = { gapMs: 0, stallMs: 0, seamless: true, lostPackets: 0 };
  engine.emit({
    type: "switch",
    routeId,
    fromSourceId: main,
    toSourceId: backup,
    reason: "zero_bitrate",
    ...gap,
  });
  active = backup;
  await carryUntil(540);
  vi.clearAllTimers().setSystemTime(night(544));
  await boot();
  await carryUntil(600);
  status(null);

  vi.setSystemTime(realNow);
  const finest = db
    .selectFrom("history_input")
    .select("at")
    .where("step", "=", 10 * SECOND);
  while (await finest.executeTakeFirst()) await runJobs();
  await history.stop();
}
