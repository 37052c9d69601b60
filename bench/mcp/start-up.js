import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { INITIALIZE } from "./load.js";
import { median } from "./median.js";
import { TOOLS } from "./tools.js";

const ROUNDS = 61;

/** As a client does it: spawn, initialize, wait for the answer, then list. */
async function msToFirstList(name) {
  const began = performance.now();
  const child = spawn(process.execPath, [fileURLToPath(new URL(`stdio/${name}.js`, import.meta.url))], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  send({ id: 1, method: "initialize", params: INITIALIZE });
  await lines.next();
  send({ method: "notifications/initialized" });
  send({ id: 2, method: "tools/list" });
  const { value } = await lines.next();
  const ms = performance.now() - began;
  child.stdin.end();
  await exited;
  if (JSON.parse(value).result.tools.length !== TOOLS.length) throw new Error(`${name} listed: ${value}`);
  return ms;
}

export async function measureStartUp() {
  const times = { sdk: [], patchbay: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, list] of Object.entries(times)) list.push(await msToFirstList(name));
  }
  console.log("\n| Server | From spawn to tools/list, ms | Times the SDK's |\n|---|--:|--:|");
  for (const [name, list] of Object.entries(times)) {
    console.log(
      `| ${name} | ${median(list).toFixed(0)} | ${(median(list) / median(times.sdk)).toFixed(2)} |`,
    );
  }
}
