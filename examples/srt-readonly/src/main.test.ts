import { spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import config from "../.mcp.json" with { type: "json" };
import routes from "../routes.json" with { type: "json" };

const KEY = "a-key-for-this-test";
const PASSPHRASE = "not-for-assistants";

function start(routesText) {
  const folder = mkdtempSync(join(tmpdir(), "srt-readonly-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "routes.json");
  writeFileSync(file, routesText);
  const server = spawn("node", ["--import", "tsx", "main.ts", "--port", "0", "--routes", file], {
    cwd: import.meta.dirname,
    env: { ...process.env, SRT_API_KEY: KEY, STUDIO_PASSPHRASE: PASSPHRASE },
  });
  onTestFinished(() => void server.kill());
  return server;
}

/** Connects as a client would, from .mcp.json. */
async function connect(port, key) {
  const { url, headers } = config.mcpServers.srt;
  const requestInit = { headers: { Authorization: headers.Authorization.replace(/\$\{SRT_API_KEY}/, key) } };
  const client = new Client({ name: "test", version: "1.0.0" });
  onTestFinished(() => client.close());
  await client.connect(
    new StreamableHTTPClientTransport(new URL(url.replace("4100", port)), { requestInit }),
  );
  return client;
}

async function udpSocket() {
  const socket = createSocket("udp4").unref();
  await once(socket.bind(0, "127.0.0.1"), "listening");
  return socket;
}

test("relays the routes of its file, and lets an assistant look but not touch", async () => {
  // The routes as they ship, moved to free ports and given a passphrase.
  const [recorder, ...spare] = await Promise.all([udpSocket(), udpSocket(), udpSocket(), udpSocket()]);
  const [main, backup, viewers] = spare.map((socket) => socket.address().port);
  const ports = { 9000: main, 9001: backup, 9100: viewers, 9200: recorder.address().port };
  for (const socket of spare) socket.close();
  const moved = JSON.stringify(routes).replace(/\b9\d{3}\b/g, (port) => ports[port]);
  const server = start(moved.replace("mode=listener", `mode=listener&passphrase=\${STUDIO_PASSPHRASE}`));
  server.stderr.pipe(process.stderr);
  const port = /port (\d+)/.exec(await once(server.stdout, "data"))[1];

  const pattern = "-nostdin -v error -re -f lavfi -i testsrc2 -t 60 -f mpegts";
  const encoder = spawn("ffmpeg", [
    ...pattern.split(" "),
    `srt://127.0.0.1:${main}?passphrase=${PASSPHRASE}`,
  ]);
  onTestFinished(() => void encoder.kill("SIGKILL"));
  const [datagram] = await once(recorder, "message");
  expect(datagram[0], "the transport stream's sync byte").toBe(0x47);

  await expect(connect(port, "guess")).rejects.toThrow(/Unauthorized/);
  const client = await connect(port, KEY);
  const call = (name, args = {}) => client.callTool({ name, arguments: args });
  const tally = "Studio / Main: red\nStudio / Backup: dark";
  await expect.poll(async () => (await call("get_tally")).content[0].text).toBe(tally);
  const page = await fetch(`http://127.0.0.1:${port}/tally`, { headers: { authorization: `Bearer ${KEY}` } });
  expect(await page.text()).toBe(`${tally}\n`);

  const { tools } = await client.listTools();
  expect(tools.map((tool) => tool.name)).toContain("get_route_health");
  expect(tools.filter((tool) => !tool.annotations.readOnlyHint)).toEqual([]);
  const [route] = (await call("list_routes")).structuredContent.data;
  expect(route.sources[0].passphrase).toBe("[REDACTED]");
  await expect(call("stop_route", { route_id: route.id })).rejects.toThrow(/Unknown tool/);
  const revealed = await call("get_connect_info", { route_id: route.id, reveal: true });
  expect(JSON.stringify(revealed)).not.toContain(PASSPHRASE);

  server.kill();
  expect(await once(server, "exit")).toEqual([0, null]);
});

test("names a mistake in the file", async () => {
  const server = start("- name: Studio\n  sorces: []\n");
  const [message, [code]] = await Promise.all([text(server.stderr), once(server, "exit")]);
  expect(message).toMatch(/routes\.json:2: Route "Studio": sorces/);
  expect(code).toBe(1);
});
