// What apply_routes costs for each route as the list grows. With DATABASE_URL, an empty PostgreSQL, it is on two nodes.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startGateway } from "../../packages/srt-gateway/src/index.ts";
import { openProcessLog } from "../../packages/srt-gateway/src/process-log.ts";

const SIZES = [250, 1000, 2000];
const caller = { id: "bench", name: "bench", scopes: ["read", "operate", "admin"] };
const databaseUrl = process.env.DATABASE_URL;
const folder = mkdtempSync(join(tmpdir(), "patchbay-bench-"));
const common = {
  port: 0,
  password: "only for this benchmark",
  logger: openProcessLog("error"),
  databaseUrl,
};
const gateways = await Promise.all(
  (databaseUrl ? ["a", "b"] : [undefined]).map((node) =>
    startGateway({ ...common, node, dataDir: join(folder, node ?? "data") }),
  ),
);

/** In ms for each route. */
async function timed(count, tool, args) {
  const start = performance.now();
  const outcome = await gateways[0].toolkit.registry.invoke(tool, { tag: "bench", ...args }, { caller });
  if (!outcome.ok) throw new Error(outcome.error.message);
  return Number(((performance.now() - start) / count).toFixed(2));
}

async function round(count) {
  const listener = (name, port) => ({ name, url: `srt://127.0.0.1:${port}?mode=listener&passphrase=auto` });
  const defaults = {
    sources: [listener("Main", "shared"), listener("Backup", "shared")],
    destinations: [listener("Out", "auto")],
  };
  const routes = Array.from({ length: count }, (_, index) => ({ name: `Camera ${index}` }));
  const slower = { sources: [{ name: "Main", latency: 400 }] };
  return {
    routes: count,
    "dry run": await timed(count, "apply_routes", { routes, defaults, dry_run: true }),
    create: await timed(count, "apply_routes", { routes, defaults }),
    again: await timed(count, "apply_routes", { routes, defaults }),
    change: await timed(count, "apply_routes", { routes, defaults: slower }),
    "dry start": await timed(count, "control_routes", { action: "start", dry_run: true }),
    "connect info": await timed(count, "get_connect_info", {}),
    prune: await timed(count, "apply_routes", { routes: [], prune: "all" }),
  };
}

try {
  await round(50);
  const rows = [];
  for (const count of SIZES) rows.push(await round(count));
  console.log("Milliseconds for each route, which has three listeners:");
  console.table(rows);
} finally {
  await Promise.all(gateways.map((gateway) => gateway.stop()));
  rmSync(folder, { recursive: true });
}
