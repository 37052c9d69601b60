import { getEventListeners } from "node:events";
import { describe, expect, test } from "vitest";
import { connectHttp, ERAS } from "../../test/clients.ts";
import { fakeTokens, optionsFor, startHttp, tool, waitingTool } from "../../test/servers.ts";
import { BOTH, bearer, openSession, post, postModern, send } from "../../test/wire.ts";
import { createMcpHandler } from "./handler.ts";

const SENDERS = {
  "in a session": async (url, params, headers = {}) => {
    const session = await openSession(url, headers.authorization?.replace("Bearer ", ""));
    return session.post({ id: 1, method: "tools/call", params }, headers);
  },
  "outside a session": (url, params, headers) => post(url, { id: 1, method: "tools/call", params }, headers),
  "of 2026-07-28": (url, params, headers) => postModern(url, "tools/call", params, headers),
};

describe.each(Object.entries(SENDERS))("a call %s", (_kind, call) => {
  test.each([
    ["application/json", "application/json"],
    ["*/*", "application/json"],
    [undefined, "application/json"],
    ["text/event-stream", "text/event-stream"],
  ])("with Accept %s is answered as %s", async (accept, type) => {
    function handler(_args, context) {
      if (type === "application/json") context.progress({ progress: 1 });
      return { data: "Line one\nline two" };
    }
    const { url } = await startHttp({ tools: [tool("work", { handler })] });
    const response = await call(url, { name: "work", _meta: { progressToken: 1 } }, { accept });
    expect(response.headers["content-type"]).toBe(type);
    expect((await response.json()).result.content[0].text).toBe("Line one\nline two");
  });

  test.each([BOTH, "application/json"])(
    "is ended by revoking its token, and only by that one (%s)",
    async (accept) => {
      const waiting = waitingTool();
      const tokens = fakeTokens({ ana: [], bob: [] });
      const { url } = await startHttp({ tools: [waiting.tool], verify: tokens.verify });
      const replies = [];
      for (const token of ["bob", "ana"]) {
        replies.push(call(url, { name: "wait" }, { ...bearer(token), accept }));
        await expect.poll(() => waiting.signals).toHaveLength(replies.length);
      }
      tokens.revoke("ana");
      expect(await (await replies[1]).text).not.toContain("result");
      expect(waiting.signals.map((signal) => signal.aborted)).toEqual([false, true]);
      waiting.release();
      expect((await (await replies[0]).json()).result.content[0].text).toBe("released");
    },
  );
});

test("revoking a token closes its listening streams, and refuses what follows", async () => {
  const tokens = fakeTokens({ ana: [] });
  const { url } = await startHttp({ verify: tokens.verify });
  const session = await openSession(url, "ana");
  const filter = { notifications: { toolsListChanged: true } };
  const streams = [
    await session.listen(),
    await postModern(url, "subscriptions/listen", filter, bearer("ana")),
  ];
  expect(streams.map(({ headers }) => headers["content-type"])).toEqual([
    "text/event-stream",
    "text/event-stream",
  ]);
  tokens.revoke("ana");
  await Promise.all(streams.map((stream) => stream.text));
  expect(await session.ping()).toBe(401);
});

test("finished calls, streams and sessions let go of the token's signal", async () => {
  const tokens = fakeTokens({ ana: [] });
  const { url } = await startHttp({ verify: tokens.verify });
  const headers = bearer("ana");
  await (await openSession(url, "ana")).end();
  await post(url, { id: 1, method: "ping" }, headers);
  await post(url, { method: "notifications/initialized" }, headers);
  await post(url, { id: 1, method: "subscriptions/listen" }, headers);
  await postModern(url, "tools/call", { name: "echo" }, headers);
  await postModern(url, "no/such", {}, headers);
  (
    await postModern(url, "subscriptions/listen", { notifications: { toolsListChanged: true } }, headers)
  ).drop();
  await expect.poll(() => getEventListeners(tokens.signalOf("ana"), "abort")).toEqual([]);
});

test.each(ERAS)("each %s caller sees its own tools, and middleware sees who calls", async (era) => {
  const { verify } = fakeTokens({ ana: ["admin"], bob: [] });
  const { url, source } = await startHttp({
    verify,
    tools: [tool("echo"), tool("rule", { scopes: ["admin"] })],
  });
  const audit = [];
  source.use((call, next) => audit.push(`${call.context.caller.name} ${call.tool.name}`) && next());
  const [ana, bob] = [
    await connectHttp(url, era, { token: "ana" }),
    await connectHttp(url, era, { token: "bob" }),
  ];

  expect([await ana.toolNames(), await bob.toolNames()]).toEqual([["echo", "rule"], ["echo"]]);
  await ana.call("rule");
  await bob.call("echo");
  await expect(bob.call("rule")).rejects.toThrow("Unknown tool");
  expect(audit).toEqual(["ana rule", "bob echo"]);
});

test("a list that depends on the caller is marked private", async () => {
  const response = await postModern((await startHttp()).url, "tools/list");
  expect((await response.json()).result).toMatchObject({ cacheScope: "private", ttlMs: 0 });
});

test.each([
  ["", 400, "empty"],
  ["{nope", 400, "not valid JSON"],
  ['{"hello":1}', 400, "not a valid JSON-RPC"],
  ["null", 400, "not a valid JSON-RPC"],
  ["[]", 400, "empty JSON-RPC batch"],
  ["[".repeat(65), 400, "64 levels"],
  [" ".repeat(1001), 413, "1000 bytes"],
])("a bad body gets a JSON-RPC error that names the cause (%#)", async (body, status, reason) => {
  const response = await send((await startHttp({ limits: { maxBytes: 1000 } })).url, { body });
  expect(response.status).toBe(status);
  expect((await response.json()).error.message).toContain(reason);
});

test("a batch from a client that reads only JSON is answered as one array", async () => {
  const { url } = await startHttp();
  const body = JSON.stringify([1, 2].map((id) => ({ jsonrpc: "2.0", id, method: "ping" })));
  const response = await send(url, {
    body,
    headers: { ...(await openSession(url)).headers, accept: "application/json" },
  });
  expect((await response.json()).map(({ id }) => id)).toEqual([1, 2]);
});

test("the handler works with no socket, gives an unknown caller no scopes, and refuses once closed", async () => {
  const handler = createMcpHandler(
    optionsFor({ tools: [tool("echo"), tool("rule", { scopes: ["admin"] })] }),
  );
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
  const list = () =>
    handler.fetch(
      new Request("http://localhost/any", {
        method: "POST",
        headers: { "content-type": "application/json" },
        body,
      }),
    );
  expect((await (await list()).json()).result.tools.map(({ name }) => name)).toEqual(["echo"]);
  await handler.close();
  expect((await list()).status).toBe(503);
});

test("closing the handler ends a call outside any session", async () => {
  const waiting = waitingTool();
  const handler = createMcpHandler(optionsFor({ tools: [waiting.tool] }));
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "wait" } });
  const headers = { "content-type": "application/json" };
  const reply = handler.fetch(new Request("http://localhost/mcp", { method: "POST", headers, body }));
  await expect.poll(() => waiting.signals).toHaveLength(1);
  await handler.close();
  await reply;
  expect(waiting.signals[0].aborted).toBe(true);
});
