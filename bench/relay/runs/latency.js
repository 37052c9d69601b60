import { setTimeout as delay } from "node:timers/promises";
import { faultsIn, play } from "../peers.js";
import { RELAYS, streamThrough, withRelay } from "../relays.js";
import { percentile, table } from "../report.js";

const PATHS = {
  "SRT to SRT, 120 ms": { from: ["listener"], to: "listener", latencyMs: 120 },
  "SRT to SRT, 20 ms": { from: ["listener"], to: "listener", latencyMs: 20 },
  "SRT to UDP": { from: ["listener"], to: "udp", latencyMs: 120 },
  "UDP to SRT": { from: ["udp"], to: "listener", latencyMs: 120 },
  "UDP to UDP": { from: ["udp"], to: "udp", latencyMs: 120 },
};

async function addedDelay(_relay, [route]) {
  const stream = await streamThrough(route, 10);
  await play([stream], async () => {
    await delay(1000);
    stream.delays = [];
    await delay(4000);
  });
  const srtHops = [...route.inputs, route.output].filter(({ mode }) => mode !== "udp");
  const added = (share) =>
    (percentile(stream.delays, share) - srtHops.length * route.output.latencyMs).toFixed(1);
  const faults = faultsIn([stream]);
  return `${added(0.5)} / ${added(0.99)}${faults > 0 ? ` (${faults} lost)` : ""}`;
}

export async function latency() {
  const title =
    "One route of 10 Mbit/s: ms beyond the SRT latency, p50 / p99, with up to 1 ms of the receiver's own";
  const row = table(title, ["Path", ...Object.keys(RELAYS)]);
  for (const [path, options] of Object.entries(PATHS)) {
    const cells = [];
    for (const name of Object.keys(RELAYS)) cells.push(await withRelay(name, 1, options, addedDelay));
    row([path, ...cells]);
  }
}
