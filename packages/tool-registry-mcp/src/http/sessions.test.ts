import { getEventListeners } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { connectHttp } from "../../test/clients.ts";
import { fakeTokens, startHttp, waitingTool } from "../../test/servers.ts";
import { bearer, INITIALIZE, openSession, post } from "../../test/wire.ts";

const CALL_WAIT = { id: 1, method: "tools/call", params: { name: "wait" } };
const HOUR = 3_600_000;

function fakeClock() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
}

async function startWithTokens(options?) {
  const tokens = fakeTokens({ ana: [], bob: [] });
  const liveSessions = (name) => getEventListeners(tokens.signalOf(name), "abort").length;
  return { tokens, liveSessions, ...(await startHttp({ verify: tokens.verify, ...options })) };
}

test("DELETE ends a session and its stream, after which it is a 404", async () => {
  const session = await openSession((await startHttp()).url);
  const stream = await session.listen();
  expect(stream.headers["content-type"]).toBe("text/event-stream");
  expect((await session.end()).status).toBe(200);
  await stream.text;
  expect(await session.ping()).toBe(404);
});

test("a session belongs to the credential that opened it", async () => {
  const session = await openSession((await startWithTokens()).url, "ana");
  expect((await session.post({ id: 1, method: "ping" }, bearer("bob"))).status).toBe(404);
  expect(await session.ping()).toBe(200);
});

test("a session from before a restart is a 404, and initialize works despite it", async () => {
  const { url } = await startHttp();
  const stale = { "mcp-session-id": "from-before" };
  const refused = await post(url, { id: 1, method: "ping" }, stale);
  expect([refused.status, (await refused.json()).error.code]).toEqual([404, -32001]);
  expect((await post(url, INITIALIZE, stale)).headers["mcp-session-id"]).toMatch(/^[\da-f-]{36}$/);
});

test("with sessions: false there is none to lose, and no promise of list changes", async () => {
  const { url } = await startHttp({ sessions: false });
  const { client, call } = await connectHttp(url, "2025");
  expect(client.transport.sessionId).toBeUndefined();
  expect(client.getServerCapabilities().tools).toEqual({ listChanged: false });
  expect((await call("echo", { a: 1 })).structuredContent).toEqual({ a: 1 });
  expect((await post(url, { id: 1, method: "ping" }, { "mcp-session-id": "from-before" })).status).toBe(200);
});

test("a session expires after an hour without a request", async () => {
  const { url } = await startHttp();
  fakeClock();
  const [used, idle] = [await openSession(url), await openSession(url)];
  vi.advanceTimersByTime(HOUR - 1);
  await used.ping();
  vi.advanceTimersByTime(1);
  expect([await used.ping(), await idle.ping()]).toEqual([200, 404]);
});

test("an open stream or a running call keeps a session, until it ends", async () => {
  const waiting = waitingTool();
  const { url, liveSessions } = await startWithTokens({ tools: [waiting.tool] });
  fakeClock();
  const stream = await (await openSession(url, "ana")).listen();
  const reply = await (await openSession(url, "ana")).post(CALL_WAIT);
  vi.advanceTimersByTime(3 * HOUR);
  expect(liveSessions("ana")).toBe(2);

  stream.drop();
  waiting.release();
  expect((await reply.json()).result.content[0].text).toBe("released");
  await expect.poll(() => vi.advanceTimersByTime(HOUR) && liveSessions("ana")).toBe(0);
});

test("a new stream takes over from the old one", async () => {
  const session = await openSession((await startHttp()).url);
  const old = await session.listen();
  expect((await session.listen()).status).toBe(200);
  await old.text;
});

test("cancelling a call closes its stream with no result", async () => {
  const session = await openSession((await startHttp({ tools: [waitingTool().tool] })).url);
  const reply = await session.post(CALL_WAIT);
  await session.post({ method: "notifications/cancelled", params: { requestId: 1 } });
  expect(await reply.text).toBe("");
});

test("at the cap, the least recently used session of the largest holder makes room", async () => {
  const { url } = await startWithTokens({ sessions: { max: 3 } });
  const sessions = [];
  for (const token of ["bob", "ana", "ana"]) sessions.push(await openSession(url, token));
  await sessions[1].ping();
  sessions.push(await openSession(url, "ana"));
  expect(await Promise.all(sessions.map((session) => session.ping()))).toEqual([200, 200, 404, 200]);
});

test("a credential that fills the cap with live sessions is refused more, and locks nobody out", async () => {
  const { url } = await startWithTokens({ sessions: { max: 2 } });
  for (const token of ["ana", "ana"]) await (await openSession(url, token)).listen();
  expect((await openSession(url, "ana")).status).toBe(503);
  expect((await openSession(url, "bob")).status).toBe(200);
});

test("an initialize that is refused leaves no session", async () => {
  const { url, liveSessions } = await startWithTokens();
  expect((await post(url, INITIALIZE, { ...bearer("ana"), "content-type": "text/plain" })).status).toBe(415);
  expect(liveSessions("ana")).toBe(0);
});

test.each([{ max: 0 }, { idleMs: Number.POSITIVE_INFINITY }])("the limit %j is refused", async (sessions) => {
  await expect(startHttp({ sessions })).rejects.toThrow("must be");
});

test("a session that has served calls still refuses a wrong version, type or message", async () => {
  const session = await openSession((await startHttp()).url);
  const ping = { id: 1, method: "ping" };
  for (const [message, headers, status] of [
    [ping, { "mcp-protocol-version": "1999-01-01" }, 400],
    [ping, { "content-type": "text/plain" }, 415],
    [{ ...ping, jsonrpc: "1.0" }, {}, 400],
  ]) {
    expect([await session.ping(), await session.ping()]).toEqual([200, 200]);
    expect((await session.post(message, headers)).status).toBe(status);
    expect((await session.post(message, headers)).status).toBe(status);
  }
});

test("a slow call in a session is kept alive, and one that is ready has a length", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const waiting = waitingTool();
  const session = await openSession((await startHttp({ tools: [waiting.tool] })).url);
  await session.ping();
  expect((await session.post({ id: 2, method: "ping" })).headers["content-length"]).toMatch(/^\d+$/);

  const slow = await session.post(CALL_WAIT);
  vi.advanceTimersByTime(15_000);
  waiting.release();
  expect(await slow.text).toMatch(/^: keepalive\n\nevent: message\ndata: .*released.*\n\n$/);
});
