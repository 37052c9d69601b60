import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { freeUdpPort } from "../../../test-support/src/ports.ts";
import { faultsIn, play } from "../peers.js";
import { RELAYS, streamThrough } from "../relays.js";
import { table } from "../report.js";
import { measureCpu, residentMegabytes, threads } from "../usage.js";
import { measure, SECONDS, WARM_UP_MS } from "./cost.js";

const ROUTES = 100;
const LATENCY_MS = 120;
/** So many routes also have a listener with a passphrase, for a storm to get wrong. */
const LOCKED = 10;
const STORMS = {
  Nothing: undefined,
  "200 unknown ids a second": { perSecond: 200, kind: "unknown" },
  "2,000 unknown ids a second": { perSecond: 2000, kind: "unknown" },
  "2,000 wrong passphrases a second": { perSecond: 2000, kind: "passphrase" },
};

/** In a process of its own, so that it does not hold up the encoders and viewers. */
function startStorm(port, { perSecond, kind }) {
  const child = fork(new URL("../storm.js", import.meta.url), [port, perSecond, kind, LOCKED].map(String));
  return async () => {
    child.send("stop");
    const [counts] = await once(child, "message");
    return counts;
  };
}

/** By how much the slowest stream lags during the warm-up, its links having been made in a crowd. */
async function latestOf(streams) {
  for (const stream of streams) stream.delays = [];
  await delay(WARM_UP_MS);
  const lags = streams.map(({ delays }) => Math.min(...delays) - 2 * LATENCY_MS);
  for (const stream of streams) stream.delays = undefined;
  return Math.max(...lags);
}

/** Every sender and every taker dials the same port. */
async function onOnePort(row) {
  const [relay, port] = [await RELAYS.Patchbay(), await freeUdpPort()];
  const end = (streamId) => ({ port, mode: "listener", latencyMs: LATENCY_MS, streamId });
  const routes = Array.from({ length: ROUTES }, (_, n) => ({
    inputs: [end(`in${n}`)],
    output: end(`out${n}`),
  }));
  try {
    for (const [n, route] of routes.entries()) {
      const locked = { ...end(`locked${n}`), passphrase: "a-long-passphrase" };
      await relay.add({ ...route, spares: n < LOCKED ? [locked] : [] });
    }
    for (const [name, storm] of Object.entries(STORMS)) {
      const streams = await Promise.all(routes.map((route) => streamThrough(route, 1)));
      const cells = await play(streams, async () => {
        const lateMs = await latestOf(streams);
        const stopStorm = storm && startStorm(port, storm);
        const pids = relay.pids();
        const usage = [
          (await measureCpu(pids, SECONDS)).toFixed(1),
          residentMegabytes(pids).toFixed(0),
          threads(pids),
        ];
        const { calls, refused } = (await stopStorm?.()) ?? {};
        return [...usage, storm ? `${refused} of ${calls}` : "", lateMs.toFixed(0)];
      });
      row([name, ...cells, faultsIn(streams)]);
    }
  } finally {
    await relay.stop();
  }
}

export async function sharedPort() {
  const columns = [
    "Beside",
    "CPU % of a core",
    "RSS MB",
    "Threads",
    "Calls refused",
    "Latest route, ms beyond its latency",
    "Lost or damaged",
  ];
  await onOnePort(table(`${ROUTES} routes of 1 Mbit/s on one port`, columns));
}

export async function scale() {
  const columns = ["Routes", "CPU % of a core", "Per route", "RSS MB", "Lost or damaged"];
  const row = table("Routes of 1 Mbit/s, with two ports each", columns);
  for (const count of [10, 25, 50, 100]) {
    const { cpu, megabytes, faults } = await measure("Patchbay", count, 1, {});
    row([count, cpu.toFixed(1), (cpu / count).toFixed(2), megabytes.toFixed(0), faults]);
  }
  await sharedPort();
}
