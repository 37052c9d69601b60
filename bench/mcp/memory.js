import { CLIENTS, REQUESTS, repeat } from "./load.js";
import { startServer } from "./server-process.js";

const megabytes = (bytes) => (bytes / 2 ** 20).toFixed(1);

async function track(server, label, checkpoints, action) {
  let done = 0;
  for (const count of checkpoints) {
    await repeat(count - done, action);
    done = count;
    const { heapUsed, rss } = await server.read("memory");
    console.log(`| ${count.toLocaleString("en")} ${label} | ${megabytes(heapUsed)} | ${megabytes(rss)} |`);
  }
}

export async function measureMemory() {
  console.log("\n| Patchbay, after | Live heap, MB | RSS, MB |\n|---|--:|--:|");
  const server = await startServer("patchbay");
  const senders = await Promise.all(Object.values(CLIENTS).map((connect) => connect(server.pool)));
  let calls = 0;
  const call = () => REQUESTS.call(senders[calls++ % senders.length]);
  await track(server, "calls, half in each era", [20_000, 100_000, 200_000], call);
  await track(server, "abandoned sessions", [2000, 5000, 10_000], () => CLIENTS[2025](server.pool));
  await server.stop();
}
