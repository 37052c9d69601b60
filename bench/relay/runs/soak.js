import { setTimeout as delay } from "node:timers/promises";
import { faultsIn, play } from "../peers.js";
import { streamThrough, withRelay } from "../relays.js";
import { table } from "../report.js";
import { descriptors, residentMegabytes, threads } from "../usage.js";

const STEADY_ROUTES = 5;
const MEGABITS = 2;
/** libsrt frees a closed listener's threads after about 5 s. */
const SETTLE_MS = 7000;

/** Sends media through a running route, fails it over, and then stops and starts it. */
async function cycle(relay, route) {
  const stream = await streamThrough(route, MEGABITS);
  await play([stream], async () => {
    await delay(700);
    stream.senders.shift().close();
    await delay(1200);
  });
  await relay.call("switch_route_source", { route_id: route.id, source_id: route.primaryId });
  await relay.call("stop_route", { route_id: route.id });
  await relay.call("start_route", { route_id: route.id });
  return faultsIn([stream]);
}

export function soak({ minutes }) {
  const columns = [
    "Minute",
    "Restarts",
    "Gateway RSS MB",
    "Engine RSS MB",
    "Descriptors",
    "Threads",
    "Lost while cycling",
  ];
  const row = table(`${STEADY_ROUTES} routes stay on air while 5 more start, fail over and stop`, columns);
  return withRelay(
    "Patchbay",
    STEADY_ROUTES + 5,
    { from: ["listener", "listener"] },
    async (relay, routes) => {
      const cycling = routes.slice(STEADY_ROUTES);
      for (const route of cycling) {
        route.primaryId = (await relay.call("list_sources", { route_id: route.id }))[0].id;
      }
      const steady = await Promise.all(
        routes.slice(0, STEADY_ROUTES).map((route) => streamThrough(route, MEGABITS)),
      );
      const pids = relay.pids();
      await play(steady, async () => {
        const start = performance.now();
        let restarts = 0;
        let faults = 0;
        for (let minute = 1; minute <= minutes; minute++) {
          while (performance.now() - start < minute * 60_000 - SETTLE_MS) {
            for (const lost of await Promise.all(cycling.map((route) => cycle(relay, route)))) faults += lost;
            restarts += cycling.length;
          }
          await delay(SETTLE_MS);
          const memory = pids.map((pid) => residentMegabytes([pid]).toFixed(0));
          row([minute, restarts, ...memory, descriptors(pids), threads(pids), faults]);
        }
      });
      const received = steady.reduce((sum, stream) => sum + stream.received, 0);
      console.log(
        `\nThe steady routes delivered ${received} datagrams; ${faultsIn(steady)} were lost or damaged.`,
      );
    },
  );
}
