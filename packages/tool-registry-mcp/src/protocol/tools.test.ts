import { Orchestrator, ToolError, ToolRegistry } from "@patchbay/tool-registry";
import { Type } from "@sinclair/typebox";
import { describe, expect, test, vi } from "vitest";
import { serve, WIRINGS } from "../../test/clients.ts";
import { tool, waitingTool } from "../../test/servers.ts";

const UNKNOWN = { code: -32602, message: expect.stringContaining("Unknown tool") };
const text = (value) => ({ type: "text", text: value });

describe.each(WIRINGS)("%s", (wiring) => {
  test("a raw registry offers every tool but the duplex ones", async () => {
    const tools = [
      tool("a"),
      tool("b", { visibility: "on-demand" }),
      tool("chat", { capabilities: { duplex: true } }),
    ];
    const { client, toolNames, call } = await serve(wiring, { tools, instructions: "Be kind." });
    expect(client.getServerVersion()).toEqual({ name: "test", version: "1.2.3" });
    expect(client.getInstructions()).toBe("Be kind.");
    expect(await toolNames()).toEqual(["a", "b"]);
    await expect(call("chat")).rejects.toMatchObject(UNKNOWN);
    await expect(call("nothing")).rejects.toMatchObject(UNKNOWN);
  });

  test("an orchestrator offers its active set, and clients hear when that changes", async () => {
    const onDemand = { visibility: "on-demand" };
    const tools = [
      tool("a"),
      tool("b", onDemand),
      tool("chat", { ...onDemand, capabilities: { duplex: true } }),
    ];
    const source = new Orchestrator(new ToolRegistry(tools));
    const { toolNames, call, listen, heard } = await serve(wiring, { source });
    await listen();
    source.pin("b");
    source.pin("chat");
    expect(await toolNames()).toEqual(["a"]);
    await expect(call("b")).rejects.toMatchObject(UNKNOWN);

    source.commitPins();
    await expect.poll(() => heard).toEqual(["tools/list_changed"]);
    expect(await toolNames()).toEqual(["a", "b"]);
    expect((await call("b", { n: 1 })).structuredContent).toEqual({ n: 1 });
  });

  test("mcpName, annotations and the fallback schema are advertised", async () => {
    const annotations = {
      title: "Add",
      readOnly: false,
      destructive: false,
      idempotent: true,
      openWorld: false,
    };
    const { client, call } = await serve(wiring, {
      tools: [tool("todo.add", { hints: { mcp: { mcpName: "todo_add", annotations } } })],
    });
    expect((await client.listTools()).tools).toEqual([
      {
        name: "todo_add",
        title: "Add",
        description: "The todo.add tool.",
        inputSchema: { type: "object", properties: {}, additionalProperties: true },
        annotations: {
          readOnlyHint: false,
          destructiveHint: false,
          idempotentHint: true,
          openWorldHint: false,
        },
      },
    ]);
    expect((await call("todo_add", { a: 1 })).content).toEqual([text('{"a":1}')]);
    await expect(call("todo.add")).rejects.toMatchObject(UNKNOWN);
  });

  test("all six display blocks arrive", async () => {
    const display = [
      text("plain"),
      { type: "markdown", markdown: "**bold**" },
      { type: "code", language: "md", code: "```" },
      { type: "json", value: { a: 1 } },
      { type: "image", mimeType: "image/png", data: "AAAA" },
      { type: "link", title: "Docs", url: "https://example.com" },
    ];
    const { call } = await serve(wiring, { tools: [tool("show", { handler: () => ({ display }) })] });
    expect((await call("show")).content).toEqual([
      text("plain"),
      text("**bold**"),
      text("````md\n```\n````"),
      text('{\n  "a": 1\n}'),
      { type: "image", mimeType: "image/png", data: "AAAA" },
      text("Docs: https://example.com"),
    ]);
  });

  test("mangled arguments are repaired, and bad ones are a result that names the field", async () => {
    const inputJsonSchema = Type.Object({
      route: Type.Object({ port: Type.Integer({ maximum: 65535 }), on: Type.Boolean() }),
    });
    const { call } = await serve(wiring, { tools: [tool("set", { inputJsonSchema })] });
    const repaired = await call("set", { route: '{"port":"9000","on":"false"}' });
    expect(repaired.structuredContent).toEqual({ route: { port: 9000, on: false } });
    expect(await call("set", { route: { port: 70000, on: true } })).toMatchObject({
      isError: true,
      content: [text("Invalid arguments: route.port must be at most 65535")],
    });
  });

  test("a client that checks output schemas accepts results and failures", async () => {
    const outputJsonSchema = {
      $schema: "http://json-schema.org/draft-07/schema#",
      ...Type.Object({ note: Type.Union([Type.String(), Type.Null()]) }),
    };
    const handler = ({ fail }) =>
      fail ? Promise.reject(new ToolError("No.", { data: { error: "No." } })) : { data: { note: null } };
    const { client, call } = await serve(wiring, { tools: [tool("get", { outputJsonSchema, handler })] });
    expect((await client.listTools()).tools[0].outputSchema.required).toEqual(["note"]);
    expect((await call("get")).structuredContent).toEqual({ note: null });
    expect(await call("get", { fail: true })).toMatchObject({
      isError: true,
      content: [text('{"error":"No."}')],
    });
  });

  test("progress arrives, and only when it rises", async () => {
    const onprogress = vi.fn();
    async function handler(_args, context) {
      for (const progress of [1, 1, 0, Number.NaN, 2])
        context.progress({ progress, total: 2, message: "Working" });
      await vi.waitUntil(() => onprogress.mock.calls.length >= 2, 20_000);
    }
    const { call } = await serve(wiring, { tools: [tool("work", { handler })] });
    await call("work", {}, { onprogress });
    expect(onprogress.mock.calls.flat()).toEqual(
      [1, 2].map((progress) => ({ progress, total: 2, message: "Working" })),
    );
  });

  test("cancelling aborts the handler and logs nothing", async () => {
    const waiting = waitingTool();
    const { call, logger } = await serve(wiring, { tools: [waiting.tool] });
    const controller = new AbortController();
    const calling = call("wait", {}, { signal: controller.signal });
    await expect.poll(() => waiting.signals).toHaveLength(1);
    controller.abort();
    await expect(calling).rejects.toThrow();
    await expect.poll(() => waiting.signals[0].aborted).toBe(true);
    expect(logger.error).not.toHaveBeenCalled();
  });

  test("a time-out is a failed result", async () => {
    const { call } = await serve(wiring, { tools: [waitingTool({ timeoutMs: 1 }).tool] });
    expect(await call("wait")).toMatchObject({ isError: true, content: [text("Timed out after 1 ms.")] });
  });

  test("unexpected errors are logged and never reach the client", async () => {
    const tools = [
      tool("throws", { handler: () => Promise.reject(new Error("hunter2")) }),
      tool("unsendable", { handler: () => ({ data: { hunter2: 1n }, display: [text("Done.")] }) }),
    ];
    const { call, logger } = await serve(wiring, { tools });
    const message = "Internal error. The server's log has the details.";
    expect(await call("throws")).toMatchObject({ isError: true, content: [text(message)] });
    expect(await call("unsendable")).toMatchObject({ isError: true, content: [{ text: message }] });
    expect(logger.error.mock.calls.map(([{ err }]) => err.message)).toEqual([
      "hunter2",
      expect.stringContaining("BigInt"),
    ]);
  });

  test("the write policy and scopes hold for listing, calling and call_tool alike", async () => {
    const writes = { capabilities: { writesFs: true } };
    const tools = [
      tool("safe-write-tool", writes),
      tool("wipe", writes),
      tool("peek", { scopes: ["read"] }),
      tool("rule", { scopes: ["admin"] }),
    ];
    const source = new Orchestrator(new ToolRegistry(tools), { discovery: true });
    const options = {
      source,
      scopes: ["read"],
      writeToolPolicy: "require-allowlist",
      allowlist: ["safe-write-tool"],
    };
    const { toolNames, call } = await serve(wiring, options);
    expect(await toolNames()).toEqual([
      "safe-write-tool",
      "peek",
      "find_tools",
      "describe_tool",
      "call_tool",
    ]);
    expect(
      (await call("call_tool", { name: "safe-write-tool", arguments: { a: 1 } })).structuredContent,
    ).toEqual({ a: 1 });
    for (const name of ["wipe", "rule"]) {
      await expect(call(name)).rejects.toMatchObject(UNKNOWN);
      expect((await call("call_tool", { name })).isError).toBe(true);
    }
  });
});

test("unknownTool replaces the protocol error with a failed result", async () => {
  const unknownTool = (name) => ({ code: "unknown_tool", message: "", data: { error: `No ${name}` } });
  const { call } = await serve(WIRINGS[0], { unknownTool });
  expect(await call("x")).toEqual({
    isError: true,
    content: [text('{"error":"No x"}')],
    structuredContent: { error: "No x" },
  });
});

test("discovery keeps tools/list under 2 KB for a thousand tools, and reaches each", async () => {
  const tools = Array.from({ length: 1000 }, (_, index) =>
    tool(`report_${index}`, { visibility: "on-demand" }),
  );
  const source = new Orchestrator(new ToolRegistry(tools), { discovery: true });
  const { client, call } = await serve(WIRINGS[1], { source });
  expect(JSON.stringify(await client.listTools()).length).toBeLessThan(2000);

  const [best] = (await call("find_tools", { query: "report 777" })).structuredContent.tools;
  expect(best.name).toBe("report_777");
  expect((await call("call_tool", { name: best.name, arguments: { a: 1 } })).structuredContent).toEqual({
    a: 1,
  });
});
