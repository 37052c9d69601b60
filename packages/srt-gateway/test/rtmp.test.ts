import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { freeTcpPort, startProgram, temporaryFolder } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { childrenOf, patchbay, serve, stillAlive } from "./command.ts";
import { PASSWORD } from "./gateway.ts";
import { healthOf, toolsOf } from "./show.ts";

const KEYS = { in: "key-of-the-encoder", out: "key-of-the-platform" };
const family = (pid) => childrenOf(pid).flatMap((child) => [child, ...family(child)]);
const commandLines = (pids) =>
  execFileSync("ps", ["-ww", "-o", "pid=,args=", "-p", pids.join()], { encoding: "utf8" });

test("RTMP in and out outlast the control plane, recover from a kill, show no key, and end with the gateway", async () => {
  const [port, platformPort, dataDir] = [await freeTcpPort(), await freeTcpPort(), temporaryFolder()];
  const env = { API_AUTH_PASSWORD: PASSWORD, RTMP_PORT: String(port) };
  const gateway = await serve(["--data-dir", dataDir, "--log-level", "debug"], env);
  const tool = await toolsOf(gateway.url);
  const location = `rtmp://127.0.0.1:${platformPort}/app/${KEYS.out}`;
  const route = {
    name: "Service",
    sources: [{ schema: "RTMP", path: `/live/${KEYS.in}` }],
    destinations: [{ url: location }],
  };
  const { id: route_id } = await tool("create_route", { route });
  await tool("start_route", { route_id });
  const health = async () => JSON.stringify(await tool("get_route_health", { route_id }));
  await expect.poll(health).toMatch(/no_answer.*outgoing TCP/);

  const ffmpeg = (args) => startProgram("ffmpeg", `-nostdin -v error ${args}`.split(/\s+/));
  const startPlatform = () => ffmpeg(`-analyzeduration 500000 -listen 1 -i ${location} -c copy -f flv -`);
  const gets = (platform, wanted = platform.stdout().length + 30_000) =>
    expect.poll(() => platform.stdout().length).toBeGreaterThan(wanted);
  const { endpoints } = await tool("get_connect_info", { route_id, reveal: true });
  // Its MP3 has to become AAC.
  const encoder =
    ffmpeg(`-re -f lavfi -i testsrc2=160x90 -re -f lavfi -i sine -t 120 -c:v libx264 -preset ultrafast
    -tune zerolatency -g 12 -c:a libmp3lame -f flv ${endpoints[0].clients.ffmpeg.url}`);
  const platform = startPlatform();
  await gets(platform);

  process.kill(gateway.controlPlane(), "SIGKILL");
  await gets(platform);
  await expect.poll(() => healthOf(gateway.url)).toMatchObject({ http: 200 });
  expect((await patchbay(["reload", "--data-dir", dataDir])).code).toBe(0);
  await gets(platform);
  // Either ffmpeg would end with its one connection.
  expect([encoder.process.exitCode, platform.process.exitCode]).toEqual([null, null]);

  const before = commandLines(family(gateway.process.pid));
  const [pusher, converter] = [/(\d+) .*push-job/, /(\d+) ffmpeg .*aresample/].map((line) =>
    Number(line.exec(before)[1]),
  );
  process.kill(pusher, "SIGKILL");
  await platform.exited;
  await gets(startPlatform());
  expect([stillAlive([converter]), encoder.process.exitCode]).toEqual([[], null]);

  const peers = async () => (await tool("list_connections", { route_id })).connections;
  const { connection_id } = (await peers()).find(({ endpoint }) => endpoint.startsWith("source"));
  const peer = { route_id, connection_id };
  expect((await tool.api("POST", "/api/tools/disconnect_caller", peer)).status).toBe(409);
  await tool.api("POST", "/api/tools/disconnect_caller?confirm=true", peer);
  await encoder.exited;

  const reads = [
    "get_route",
    "get_route_events",
    "get_route_pipeline_logs",
    "get_route_analytics",
    "get_incident_report",
  ];
  const results = await Promise.all(reads.map((name) => tool(name, { route_id })));
  const metrics = await tool.api("GET", "/metrics");
  const shown = JSON.stringify([results, metrics, await health(), before, gateway.text(), gateway.stderr()]);
  expect(shown).toContain("Converting the audio to AAC");
  for (const key of Object.values(KEYS)) expect(shown).not.toContain(key);

  const everyone = family(gateway.process.pid);
  gateway.process.kill("SIGKILL");
  await expect.poll(() => stillAlive(everyone)).toEqual([]);

  const squatter = createServer().listen(port, "127.0.0.1");
  await once(squatter, "listening");
  const doctor = await patchbay(["doctor", "--data-dir", dataDir, "--port", "0"], env).finally(() =>
    squatter.close(),
  );
  expect(doctor.stdout).toMatch(new RegExp(`FAIL +RTMP port: route "Service" needs TCP port ${port}`));
});
