import { CLIENTS, CONNECTIONS, REQUESTS, repeat } from "./load.js";
import { median } from "./median.js";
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

async function cpuPerRequest({ server, request }, connections, ms) {
  const before = await server.read("cpuMicroseconds");
  let used = 0;
  let requests = 0;
  while (used < ms * 1000) {
    await repeat(BATCH, request, connections);
    requests += BATCH;
    used = (await server.read("cpuMicroseconds")) - before;
  }
  return used / requests;
}

/** The servers take turns, so that whatever else the machine does falls on all of them. */
async function compare(era, kind) {
  const entrants = [];
  for (const name of SERVERS_BY_ERA[era]) {
    const server = await startServer(name);
    const send = await CLIENTS[era](server.pool);
    const entrant = { name, server, request: () => REQUESTS[kind](send) };
    await cpuPerRequest(entrant, CONNECTIONS, WARM_UP_MS);
    entrants.push(entrant);
  }
  // One connection is a client that waits for each reply.
  for (const connections of [CONNECTIONS, 1]) {
    const rounds = entrants.map(() => []);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, entrant] of entrants.entries()) {
        rounds[index].push(await cpuPerRequest(entrant, connections, ROUND_MS));
      }
    }
    const cpus = rounds.map(median);
    for (const [index, { name, request }] of entrants.entries()) {
      const { headers, text } = await request();
      const reply = `${headers["content-type"].includes("json") ? "JSON" : "SSE"}, ${text.length} B`;
      const figures = `${cpus[index].toFixed(0)} | ${(cpus[index] / cpus[0]).toFixed(2)}`;
      console.log(`| ${era} ${kind} | ${connections} | ${name} | ${reply} | ${figures} |`);
    }
  }
  for (const { server } of entrants) await server.stop();
}

export async function measureCpu() {
  console.log(
    "\n| Request | Connections | Server | Reply | CPU µs per request | Times Patchbay's |\n|---|--:|---|---|--:|--:|",
  );
  for (const era of ["2026-07-28", "2025"]) {
    for (const kind of Object.keys(REQUESTS)) await compare(era, kind);
  }
}
