import { getEventListeners } from "node:events";
import { Server } from "@modelcontextprotocol/server";
import { ToolError } from "@patchbay/tool-registry";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { optionsFor, startHttp, tool, waitingTool } from "../../test/servers.ts";
import { BOTH, postModern } from "../../test/wire.ts";
import { CallTransport } from "./call-transport.ts";
import { createMcpHandler } from "./handler.ts";
import { PlainCalls } from "./plain-calls.ts";

const VERSION = "io.modelcontextprotocol/protocolVersion";
const CAPABILITIES = "io.modelcontextprotocol/clientCapabilities";
const RANDOM = /[0-9a-f-]{36}|\d{4}-\d\d-\d\dT[\d:.]+Z/g;

function startHandler(options) {
  const handler = createMcpHandler(optionsFor(options));
  onTestFinished(() => handler.close());
  return handler;
}

/** A sound call with the id 1, but for what is given. A header or a field that is undefined is left out. */
function callOf(name, { method = "POST", headers = {}, message = {}, params = {}, meta = {}, signal } = {}) {
  const _meta = { [VERSION]: "2026-07-28", [CAPABILITIES]: {}, ...meta };
  const body = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name, _meta, ...params },
    ...message,
  };
  const all = Object.entries({
    "content-type": "application/json",
    accept: BOTH,
    "mcp-protocol-version": "2026-07-28",
    "mcp-method": "tools/call",
    "mcp-name": name,
    ...headers,
  });
  const given = all.filter(([, value]) => value !== undefined);
  return new Request("http://localhost/mcp", { method, headers: given, body: JSON.stringify(body), signal });
}

const callerOf = (name, scopes = []) => ({ id: name, name, scopes });
const seen = async (response) => ({
  status: response.status,
  headers: Object.fromEntries(response.headers),
  body: (await response.text()).replace(RANDOM, "random"),
});

const fail = (error) => () => Promise.reject(error);
const TOOLS = [
  tool("echo", {
    handler: (args, { caller, _meta, canConfirm }) => ({ data: [args, caller, _meta, canConfirm] }),
  }),
  tool("rule", { scopes: ["admin"] }),
  tool("refuse", { handler: fail(new ToolError("No.")) }),
  tool("crash", { handler: fail(new Error("secret")) }),
  tool("ask", { handler: async (_args, { confirm }) => ({ data: await confirm("Sure?") }) }),
  tool("task", {
    handler: async (_args, { becomeTask }) => ({ data: await becomeTask({ required: true }) }),
  }),
  tool("report", {
    handler: (_args, { progress }) => ({ data: [1, 2].map((n) => progress({ progress: n })) }),
  }),
  tool("query", {
    inputJsonSchema: { properties: { region: { type: "string", "x-mcp-header": "Region" } } },
  }),
  tool("=?base64?ZWNobw==?=", { hints: { mcp: { mcpName: "renamed" } } }),
];

/** Changes a few fields, each to one of its values. Most often it changes none. */
function changes(values) {
  const each = Object.entries(values).flatMap(([field, others]) => others.map((value) => [field, value]));
  const some = fc.array(fc.constantFrom(...each), { minLength: 1, maxLength: 2 }).map(Object.fromEntries);
  return fc.oneof({ weight: 3, arbitrary: fc.constant({}) }, { weight: 1, arbitrary: some });
}

const CALLS = fc.record({
  name: fc.constantFrom(...TOOLS.map(({ name }) => name), "renamed", "missing"),
  scopes: fc.constantFrom([], ["admin"]),
  method: fc.constantFrom(...Array(19).fill("POST"), "PUT"),
  capabilities: fc.constantFrom(
    {},
    { elicitation: {} },
    { extensions: { "io.modelcontextprotocol/tasks": {} } },
  ),
  progressToken: fc.constantFrom(undefined, 1, "token"),
  headers: changes({
    "content-type": [undefined, "text/plain", "application/json; charset=utf-8"],
    accept: [undefined, "application/json", "text/event-stream"],
    "mcp-protocol-version": [undefined, "2025-11-25", "2027-01-01"],
    "mcp-method": [undefined, "tools/list", "Tools/Call"],
    "mcp-name": [undefined, "echo", "rule", "=?base64?ZWNobw==?=", "=?base64?!?="],
    "mcp-param-region": ["eu", "us"],
  }),
  message: changes({
    id: [0, 2, "", "a", -1, 1.5, null, undefined, {}],
    jsonrpc: ["1.0", undefined],
    method: ["tools/list", "prompts/get"],
    result: [{}],
  }),
  params: changes({
    arguments: [{ region: "eu" }, null, [], "text"],
    requestState: ["stale", 7],
    inputResponses: [{ answer: { action: "accept" } }, 7],
    _meta: [undefined, null, {}],
  }),
  meta: changes({
    [VERSION]: [undefined, "2025-11-25", "2027-01-01", 7],
    [CAPABILITIES]: [undefined, null, { elicitation: 7 }],
    "io.modelcontextprotocol/clientInfo": [{ name: "test", version: "1" }, {}, 7],
    "io.modelcontextprotocol/logLevel": ["debug", "loud"],
    progressToken: [{}, 1.5],
    trace: ["abc"],
  }),
});

test.each([{}, { tasks: true, resources: [] }])(
  "the short cut and the SDK's handler answer alike, with the options %j",
  async (options) => {
    const handler = startHandler({ tools: TOOLS, ...options });
    const shortCut = vi.spyOn(PlainCalls.prototype, "serve");
    const taken = vi.spyOn(CallTransport.prototype, "serve");
    const statuses = new Set();
    const property = fc.asyncProperty(
      CALLS,
      async ({ name, scopes, capabilities, progressToken, ...given }) => {
        const meta = { [CAPABILITIES]: capabilities, progressToken, ...given.meta };
        const answer = async () =>
          seen(await handler.fetch(callOf(name, { ...given, meta }), { caller: callerOf("ana", scopes) }));
        const ours = await answer();
        shortCut.mockResolvedValueOnce(undefined);
        expect(ours).toEqual(await answer());
        statuses.add(ours.status);
      },
    );
    await fc.assert(property, { seed: 20, numRuns: 600 });
    expect(taken.mock.calls.length).toBeGreaterThan(100);
    expect([...statuses]).toEqual(expect.arrayContaining([200, 400, 405, 415]));
  },
);

test("one server answers one call after another, and a burst's spare servers close without cancelling", async () => {
  const waiting = waitingTool();
  const handler = startHandler({ tools: [tool("echo"), waiting.tool] });
  const [connect, close] = [
    vi.spyOn(Server.prototype, "connect"),
    vi.spyOn(CallTransport.prototype, "close"),
  ];
  for (let count = 0; count < 3; count++) await handler.fetch(callOf("echo"));
  expect(connect).toHaveBeenCalledOnce();

  const replies = Array.from({ length: 70 }, () => handler.fetch(callOf("wait")));
  await expect.poll(() => waiting.signals).toHaveLength(70);
  for (const _ of replies) waiting.release();
  await Promise.all(replies);
  expect(close).toHaveBeenCalledTimes(6);
  expect(waiting.signals.filter(({ aborted }) => aborted)).toHaveLength(0);
});

test("callers that use the same id at once each get their own progress, result, error and end", async () => {
  const running = new Map();
  const handler = startHandler({
    tools: [
      tool("work", {
        handler: (_args, context) =>
          new Promise((resolve, reject) => running.set(context.caller.name, { context, resolve, reject })),
      }),
    ],
  });
  // The second round gets the servers that the first has left.
  for (const round of [1, 2]) {
    const names = ["plain", "asking", "reporting", "failing", "leaving", "revoked"];
    const [leaving, revoked] = [new AbortController(), new AbortController()];
    const replies = (round === 1 ? names : names.toReversed()).map(async (name) => {
      const meta = { progressToken: 1, [CAPABILITIES]: name === "asking" ? { elicitation: {} } : {} };
      const request = callOf("work", { meta, signal: name === "leaving" ? leaving.signal : undefined });
      const signal = name === "revoked" ? revoked.signal : undefined;
      const { status, body } = await seen(await handler.fetch(request, { caller: callerOf(name), signal }));
      return [name, [status, body.match(/"id":\w+|said \w+/g)?.sort()]];
    });
    await expect.poll(() => running.size).toBe(names.length);
    const those = (has) => names.filter((name) => has(running.get(name).context));
    expect(those(({ canConfirm }) => canConfirm)).toEqual(["asking"]);
    leaving.abort();
    revoked.abort();
    expect(those(({ signal }) => signal.aborted)).toEqual(["leaving", "revoked"]);

    running.get("reporting").context.progress({ progress: 1, message: "said progress" });
    running.get("failing").reject(new ToolError("said error"));
    for (const [name, { resolve }] of running) resolve({ data: `said ${name}` });
    expect(Object.fromEntries(await Promise.all(replies))).toEqual({
      plain: [200, ['"id":1', "said plain"]],
      asking: [200, ['"id":1', "said asking"]],
      reporting: [200, ['"id":1', "said progress", "said reporting"]],
      failing: [200, ['"id":1', "said error"]],
      leaving: [499, undefined],
      revoked: [401, ['"id":null']],
    });
    expect(getEventListeners(revoked.signal, "abort")).toEqual([]);
    running.clear();
  }
});

test("nothing that is sent late for one call reaches the next", async () => {
  const transport = new CallTransport();
  const ids = [];
  transport.onmessage = ({ id }) => ids.push(id);
  await transport.start();
  const serve = () =>
    transport.serve({ jsonrpc: "2.0", id: 1, method: "tools/call" }, { request: callOf("echo") });
  const reply = (id, to) => transport.send({ jsonrpc: "2.0", id, result: { to } });
  void serve();
  await reply(ids[0], "first");

  const second = serve();
  await transport.send({ jsonrpc: "2.0", method: "notifications/progress" }, { relatedRequestId: ids[0] });
  await reply(ids[0], "first");
  await reply(ids[1], "second");
  expect(await (await second).json()).toEqual({ jsonrpc: "2.0", id: 1, result: { to: "second" } });
});

test("a call whose client has already gone does not run", async () => {
  const waiting = waitingTool();
  const response = await startHandler({ tools: [waiting.tool] }).fetch(
    callOf("wait", { signal: AbortSignal.abort() }),
  );
  expect([response.status, waiting.signals]).toEqual([499, []]);
});

test("closing the handler ends a call", async () => {
  const waiting = waitingTool();
  const handler = startHandler({ tools: [waiting.tool] });
  const reply = handler.fetch(callOf("wait"));
  await expect.poll(() => waiting.signals).toHaveLength(1);
  await handler.close();
  expect(await (await reply).json()).toMatchObject({ id: 1, error: { code: -32000 } });
  expect(waiting.signals[0].aborted).toBe(true);
});

test("a client that hangs up after some progress ends its call", async () => {
  const waiting = waitingTool();
  function handler(args, context) {
    context.progress({ progress: 1 });
    return waiting.tool.handler(args, context);
  }
  const { url } = await startHttp({ tools: [tool("work", { handler })] });
  const response = await postModern(url, "tools/call", { name: "work", _meta: { progressToken: 1 } });
  expect(waiting.signals[0].aborted).toBe(false);
  response.drop();
  await expect.poll(() => waiting.signals[0].aborted).toBe(true);
});
