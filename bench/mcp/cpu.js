import { CLIENTS, REQUESTS, repeat } from "./load.js";
import { startServer } from "./server-process.js";

const ROUNDS = 5;
// In CPU time, so that a busy machine gets the same warm-up and sample as a quiet one.
const WARM_UP_MS = 4000;
const ROUND_MS = 600;
const BATCH = 160;

/** fastmcp and mcp-lite do not speak 2026-07-28. */
const SERVERS_BY_ERA = {
  "2026-07-28": ["patchbay", "sdk"],
  2025: ["patchbay", "sdk", "fastmcp", "mcp-lite"],
};

async function cpuPerRequest({ server, request }, ms) {
  const before = await server.read("cpuMicroseconds");
  let used = 0;
  let requests = 0;
  while (used < ms * 1000) {
    await repeat(BATCH, request);
    requests += BATCH;
    used = (await server.read("cpuMicroseconds")) - before;
  }
  return used / requests;
}

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** The servers take turns, so that whatever else the machine does falls on all of them. */
async function compare(era, kind) {
  const entrants = [];
  for (const name of SERVERS_BY_ERA[era]) {
    const server = await startServer(name);
    const send = await CLIENTS[era](server.pool);
    const entrant = { name, server, request: () => REQUESTS[kind](send), rounds: [] };
    await cpuPerRequest(entrant, WARM_UP_MS);
    entrants.push(entrant);
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const entrant of entrants) entrant.rounds.push(await cpuPerRequest(entrant, ROUND_MS));
  }

  const ours = median(entrants[0].rounds);
  for (const { name, server, request, rounds } of entrants) {
    const { headers, text } = await request();
    const reply = `${headers["content-type"].includes("json") ? "JSON" : "SSE"}, ${text.length} B`;
    const cpu = median(rounds);
    console.log(`| ${era} ${kind} | ${name} | ${reply} | ${cpu.toFixed(0)} | ${(cpu / ours).toFixed(2)} |`);
    await server.stop();
  }
}

export async function measureCpu() {
  console.log(
    "\n| Request | Server | Reply | CPU µs per request | Times Patchbay's |\n|---|---|---|--:|--:|",
  );
  for (const era of ["2026-07-28", "2025"]) {
    for (const kind of Object.keys(REQUESTS)) await compare(era, kind);
  }
}
