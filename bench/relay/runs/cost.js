import { setTimeout as delay } from "node:timers/promises";
import { faultsIn, play } from "../peers.js";
import { RELAYS, streamThrough, withRelay } from "../relays.js";
import { median, table } from "../report.js";
import { measureCpu, residentMegabytes } from "../usage.js";

export const WARM_UP_MS = 4000;
/** The history is written every ten seconds, and that must be inside the measurement. */
export const SECONDS = 10;

export function measure(name, count, megabits, { warmUpMs = WARM_UP_MS, ...options } = {}) {
  return withRelay(name, count, options, async (relay, routes) => {
    const streams = await Promise.all(routes.map((route) => streamThrough(route, megabits)));
    const usage = await play(streams, async () => {
      await delay(warmUpMs);
      return { cpu: await measureCpu(relay.pids(), SECONDS), megabytes: residentMegabytes(relay.pids()) };
    });
    return { ...usage, faults: faultsIn(streams) };
  });
}

export async function cost({ rounds, warmUpMs }) {
  const columns = ["Outputs", "Relay", "CPU % of a core", "Patchbay's share", "RSS MB", "Lost or damaged"];
  const row = table(`10 routes of 10 Mbit/s, median of ${rounds}`, columns);
  for (const to of ["listener", "caller"]) {
    const results = Object.fromEntries(Object.keys(RELAYS).map((name) => [name, []]));
    // In turns, so that a change in the machine's mood hits them all.
    for (let round = 0; round < rounds; round++) {
      for (const name of Object.keys(RELAYS))
        results[name].push(await measure(name, 10, 10, { to, warmUpMs }));
    }
    const middle = (name, figure) => median(results[name].map((result) => result[figure]));
    for (const name of Object.keys(RELAYS)) {
      const share = `${(middle("Patchbay", "cpu") / middle(name, "cpu")).toFixed(2)}x`;
      const faults = results[name].reduce((sum, result) => sum + result.faults, 0);
      row([to, name, middle(name, "cpu").toFixed(1), share, middle(name, "megabytes").toFixed(0), faults]);
    }
  }
}

export async function idle() {
  const row = table("Routes that listen, with no peer", ["Relay", "Routes", "CPU % of a core", "RSS MB"]);
  for (const [name, count] of [
    ["Patchbay", 0],
    ["Patchbay", 100],
    ["GStreamer", 100],
  ]) {
    await withRelay(name, count, {}, async (relay) => {
      await delay(2 * WARM_UP_MS);
      const cpu = await measureCpu(relay.pids(), SECONDS);
      row([name, count, cpu.toFixed(1), residentMegabytes(relay.pids()).toFixed(0)]);
    });
  }
}
