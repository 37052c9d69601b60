import * as modern from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { startGateway } from "@patchbay/srt-gateway";
import { codeBlock, freeUdpPort, receiveUdp, sendPattern, temporaryFolder } from "@patchbay/test-support";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { PUBLIC_URL, SAMPLE, startNginx } from "./start-nginx.ts";

const MCP_URL = new URL(`${PUBLIC_URL}/mcp`);
const INFO = { name: "test", version: "1.0.0" };
const PASSWORD = "a password for this test";

async function startBehindNginx() {
  const gateway = await startGateway({
    port: 0,
    dataDir: temporaryFolder(),
    allowedHosts: [PUBLIC_URL],
    trustedProxies: ["127.0.0.1"],
    password: PASSWORD,
    logger: pino({ level: "silent" }),
  });
  onTestFinished(() => gateway.stop());
  const { id, token } = await gateway.tokens.create({ name: "assistant" });
  const fetch = await startNginx(gateway.port);
  const headers = { authorization: `Bearer ${token}` };
  return { fetch, headers, revoke: () => gateway.tokens.revoke(id) };
}

test("the manual shows the sample that is tested", () => {
  expect(codeBlock(new URL("../docs/gateway/deployment.md", import.meta.url), "nginx")).toBe(SAMPLE);
});

test("links reach the gateway, and stay out of nginx's log", async () => {
  const { fetch } = await startBehindNginx();
  for (const path of ["/play/SECRET/index.m3u8", "/recordings/SECRET/a.ts"])
    expect(await (await fetch(PUBLIC_URL + path)).text()).toContain("This link has expired");
  await fetch(`${PUBLIC_URL}/later`);
  await expect.poll(fetch.log).toContain("/later");
  expect(fetch.log()).not.toContain("SECRET");
});

test("event streams pass through nginx while they are open", async () => {
  const { fetch, headers, revoke } = await startBehindNginx();
  const streams = [];
  async function watchStreams(url, init) {
    const response = await fetch(url, init);
    if (init.method === "GET" && response.ok) streams.push(response.clone().text());
    return response;
  }
  const client = new Client(INFO, { capabilities: { elicitation: { form: {} } } });
  const questions = [];
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    questions.push(params.message);
    return { action: "accept", content: { confirm: true } };
  });
  onTestFinished(() => client.close());
  await client.connect(
    new StreamableHTTPClientTransport(MCP_URL, { fetch: watchStreams, requestInit: { headers } }),
  );
  const call = async (name, args) =>
    (await client.callTool({ name, arguments: args })).structuredContent.data;

  const [port, output] = [await freeUdpPort(), await receiveUdp()];
  const sources = [{ url: `srt://127.0.0.1:${port}?mode=listener` }];
  const destinations = [{ url: `udp://127.0.0.1:${output.port}` }];
  const { id: route_id } = await call("create_route", { route: { name: "Studio", sources, destinations } });
  await call("start_route", { route_id });
  sendPattern(`srt://127.0.0.1:${port}`);
  await expect.poll(async () => (await call("get_route", { route_id })).status).toBe("processing");

  // The question comes on the call's own stream, which cannot end before the answer: buffering would hang it.
  await call("stop_route", { route_id });
  expect(questions).toEqual([expect.stringContaining("Studio")]);
  expect((await call("get_route", { route_id })).status).toBe("stopped");

  const listener = new modern.Client(INFO, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  onTestFinished(() => listener.close());
  await listener.connect(
    new modern.StreamableHTTPClientTransport(MCP_URL, { fetch, requestInit: { headers } }),
  );
  const subscription = await listener.listen({ toolsListChanged: true });
  expect(subscription.honoredFilter).toEqual({ toolsListChanged: true });

  expect(streams).toHaveLength(1);
  await revoke();
  await Promise.all([streams[0], subscription.closed]);
});

test("the console, the guards and the limits work through nginx", async () => {
  const { fetch, headers } = await startBehindNginx();
  let forged = 0;
  const logIn = (password, origin = PUBLIC_URL, client = fetch) =>
    client(`${PUBLIC_URL}/api/login`, {
      method: "POST",
      headers: { origin, "x-forwarded-for": `192.0.2.${++forged}` },
      body: JSON.stringify({ login: { user: "admin", password } }),
    });
  const ping = (padding) =>
    fetch(MCP_URL, {
      method: "POST",
      headers: { ...headers, "content-type": "application/json" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" }) + " ".repeat(padding),
    });

  expect(await (await fetch(PUBLIC_URL)).text()).toMatch(/^<!doctype html>/i);
  expect((await logIn(PASSWORD)).status).toBe(200);
  expect((await logIn(PASSWORD, "https://other.example")).status).toBe(403);
  expect((await fetch("https://other.example/mcp", { headers })).status).toBe(403);
  expect((await fetch(MCP_URL)).status).toBe(401);
  expect((await ping(3 << 20)).status, "past nginx's default limit").toBe(200);

  const guesser = fetch.from("127.0.0.2");
  for (const status of [...Array(10).fill(401), 429])
    expect((await logIn("mistyped", PUBLIC_URL, guesser)).status).toBe(status);
  expect((await logIn(PASSWORD)).status, "another client is not locked out").toBe(200);
});
