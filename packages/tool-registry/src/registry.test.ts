import { once } from "node:events";
import { Type } from "@sinclair/typebox";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { defineTool, ToolError, ToolRegistry } from "./index.ts";

const tool = (fields) =>
  defineTool({ name: "t", description: "A tool.", handler: (data) => ({ data }), ...fields });
const named = (name, mcpName) => tool({ name, hints: { mcp: { mcpName } } });
const caller = (...scopes) => ({ id: "1", name: "ana", scopes });

function registryOf(fields, options) {
  const logger = { warn: vi.fn(), error: vi.fn() };
  return { logger, registry: new ToolRegistry([tool(fields)], { logger, ...options }) };
}

describe("registration", () => {
  test.each(["routes.list", "two words", "", "9lives", "café", "a/b", "x".repeat(65), undefined])(
    "refuses the name %j",
    (name) => expect(() => new ToolRegistry([named(name)])).toThrow("Clients refuse the tool name"),
  );

  test("judges the name that clients see", () => {
    expect(new ToolRegistry([named("routes.list", "routes_list")]).get("routes_list").name).toBe(
      "routes.list",
    );
    expect(() => new ToolRegistry([named("fine", "not.fine")])).toThrow('"not.fine"');
  });

  test.each([
    [named("a"), named("a")],
    [named("a"), named("b", "a")],
    [named("b", "a"), named("a")],
    [named("b", "a"), named("c", "a")],
    [named("a", "b"), named("a", "c")],
  ])("refuses a clash of names (%#)", (first, second) => {
    expect(() => new ToolRegistry([first, second])).toThrow('The name "a" is already taken');
  });

  test.each([
    [{ inputJsonSchema: Type.String() }, "must describe an object"],
    [{ inputJsonSchema: { type: "objekt" } }, "objekt"],
    [{ inputJsonSchema: { properties: { a: { pattern: "(" } } } }, "regular expression"],
    [{ inputJsonSchema: { properties: { a: { $ref: "other.json" } } } }, "points to nothing"],
    [{ inputJsonSchema: { title: z.string() } }, "z.object"],
    [{ inputJsonSchema: { title: Type.String() } }, "Type.Object"],
    [{ inputJsonSchema: { "~standard": { vendor: "old", validate() {} } } }, "no Standard JSON Schema"],
    [{ inputSchema: Type.Object({}) }, "inputJsonSchema"],
    [{ scope: ["admin"] }, 'has no field "scope"'],
    [{ scopes: "admin" }, "must be an array"],
    [{ outputJsonSchema: Type.Array(Type.String()) }, "outputJsonSchema"],
    [{ timeoutMs: Number.POSITIVE_INFINITY }, "timeoutMs"],
    [{ capabilities: { writeFs: true } }, 'no field "writeFs"'],
    [{ capabilities: ["writesFs"] }, "capabilities must be an object"],
    [{ visibility: "ondemand" }, "one of: always, on-demand"],
    [{ hints: { mcp: { annotations: { readOnlyHint: true } } } }, 'no field "readOnlyHint"'],
    [{ description: undefined }, "needs a description"],
    [{ inputJsonSchema: { path: { type: "string" } } }, "wrap its fields"],
    [{ inputJsonSchema: { type: "object", properties: { port: "number" } } }, '"port" must be a schema'],
    [{ inputJsonSchema: Type.Object({ port: Type.Number }) }, '"port" must be a schema'],
    [{ inputJsonSchema: Type.Object({ tags: Type.Array(Type.String) }) }, "items must be a schema"],
    [
      { inputJsonSchema: { type: "object", properties: { a: { "~refine": [] } } } },
      "Refine cannot be enforced",
    ],
    [{ outputJsonSchema: z.object({}).nullable() }, "and nothing else"],
    [{ handler: undefined }, "needs a handler"],
  ])("refuses an unusable definition (%#)", (fields, reason) => {
    expect(() => registryOf(fields)).toThrow(reason);
  });

  test("tells subscribers of each change until they leave", () => {
    const registry = new ToolRegistry();
    const listener = vi.fn();
    const unsubscribe = registry.subscribe(listener);
    registry.register(named("a", "b"));
    expect([registry.unregister("a"), registry.unregister("a")]).toEqual([true, false]);
    unsubscribe();
    registry.register(named("b"));
    expect(listener).toHaveBeenCalledTimes(2);
  });
});

describe("scopes", () => {
  test.each([
    [undefined, false],
    [caller(), false],
    [caller("read"), false],
    [caller("write", "read"), true],
  ])("listing and calling agree for %j", async (who, isAllowed) => {
    const { registry } = registryOf({ scopes: ["read", "write"] });
    expect(registry.list({ caller: who })).toHaveLength(isAllowed ? 1 : 0);
    expect((await registry.invoke("t", {}, { caller: who })).ok).toBe(isAllowed);
  });

  test("a withheld tool fails as a missing one does", async () => {
    const withheld = await registryOf({}).registry.invoke("t", {}, { allows: () => false });
    expect(withheld).toEqual(await new ToolRegistry().invoke("t"));
    expect(withheld.error).toEqual({ code: "unknown_tool", message: "Unknown tool: t" });
  });
});

describe("failures", () => {
  test("a ToolError reaches the caller and is not logged", async () => {
    const error = new ToolError("Not found", { code: "missing", data: { id: 1 } });
    const { registry, logger } = registryOf({ handler: () => Promise.reject(error) });
    expect((await registry.invoke("t")).error).toEqual({
      code: "missing",
      message: "Not found",
      data: { id: 1 },
    });
    expect(logger.error).not.toHaveBeenCalled();
  });

  test("so does one from another copy of the package", async () => {
    const { ToolError: Other } = await import("./outcome.ts?copy");
    expect(Other).not.toBe(ToolError);
    const { registry } = registryOf({ handler: () => Promise.reject(new Other("No.")) });
    expect((await registry.invoke("t")).error.message).toBe("No.");
  });

  test.each(["handler", "prepare"])(
    "any other error in %s is logged and kept from the caller",
    async (place) => {
      const err = new Error("password=hunter2");
      const { registry, logger } = registryOf({ [place]: () => Promise.reject(err) });
      const outcome = await registry.invoke("t", {}, { caller: caller() });
      expect(outcome.error.code).toBe("internal");
      expect(JSON.stringify(outcome)).not.toContain("hunter2");
      expect(logger.error.mock.calls).toEqual([[{ err, tool: "t", caller: "ana" }, 'Tool "t" failed.']]);
    },
  );

  test.each([
    "bare",
    { id: 1 },
    null,
    { data: 1, isError: true },
    { data: [], nextCursor: "a" },
    new Map(),
    new Response(),
  ])("a handler that returns %j is a fault, not an empty result", async (result) => {
    const { registry, logger } = registryOf({ handler: () => result });
    expect((await registry.invoke("t")).error.code).toBe("internal");
    expect(logger.error.mock.calls[0][0].err.message).toContain("{ data }");
  });

  test("a returned error counts as thrown", async () => {
    const outcomeOf = (error) => registryOf({ handler: () => error }).registry.invoke("t");
    expect((await outcomeOf(new ToolError("No."))).error).toEqual({ code: "failed", message: "No." });
    expect((await outcomeOf(new Error("secret"))).error.code).toBe("internal");
  });

  test("a result is checked against the output schema, and never repaired", async () => {
    const { registry, logger } = registryOf({ outputJsonSchema: Type.Object({ n: Type.Number() }) });
    expect(await registry.invoke("t", { n: 1 })).toEqual({ ok: true, data: { n: 1 } });
    expect((await registry.invoke("t", { n: "1" })).error.code).toBe("internal");
    expect(logger.error.mock.calls[0][0].err.message).toContain("n must be a number");
  });

  test("confirming with nobody to ask fails the call", async () => {
    const { registry } = registryOf({
      handler: async (_args, context) => ({ data: await context.confirm("Sure?") }),
    });
    expect((await registry.invoke("t")).error.code).toBe("cannot_ask");
    expect((await registry.invoke("t", {}, { confirm: async () => true })).data).toBe(true);
  });
});

describe("stopping", () => {
  test.each([
    [{ timeoutMs: 500 }, { timeoutMs: 9000 }],
    [{}, { timeoutMs: 500 }],
  ])("a call times out and its signal aborts (%j, %j)", async (fields, options) => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const handler = vi.fn(() => new Promise(() => {}));
    const outcome = registryOf({ ...fields, handler }, options).registry.invoke("t");
    await vi.advanceTimersByTimeAsync(499);
    const { signal } = handler.mock.calls[0][1];
    expect(signal.aborted).toBe(false);
    await vi.advanceTimersByTimeAsync(1);
    expect((await outcome).error).toEqual({ code: "timeout", message: "Timed out after 500 ms." });
    expect(signal.aborted).toBe(true);
  });

  test.each([undefined, 60_000])(
    "a cancelled call is no internal error (timeoutMs %j)",
    async (timeoutMs) => {
      const controller = new AbortController();
      async function handler(_args, { signal }) {
        queueMicrotask(() => controller.abort("changed my mind"));
        await once(signal, "abort");
        signal.throwIfAborted();
      }
      const { registry, logger } = registryOf({ timeoutMs, handler });
      expect((await registry.invoke("t", {}, { signal: controller.signal })).error.code).toBe("cancelled");
      expect(logger.error).not.toHaveBeenCalled();
    },
  );

  test("a call cancelled beforehand never runs, and one that finishes anyway says so", async () => {
    const controller = new AbortController();
    const handler = vi.fn(() => controller.abort());
    const { registry } = registryOf({ handler });
    expect((await registry.invoke("t", {}, { signal: controller.signal })).ok).toBe(true);
    expect((await registry.invoke("t", {}, { signal: controller.signal })).error.code).toBe("cancelled");
    expect(handler).toHaveBeenCalledOnce();
  });
});

describe("middleware", () => {
  test("sees the caller, the checked arguments and every outcome, outermost first", async () => {
    const { registry } = registryOf({ inputJsonSchema: Type.Object({ n: Type.Number() }) });
    const seen = [];
    for (const layer of ["outer", "inner"]) {
      registry.use(async ({ args, context }, next) => {
        seen.push([layer, context.caller.name, args.n, (await next()).error?.code]);
        return { ok: true, data: layer };
      });
    }
    await registry.invoke("t", { n: "1" }, { caller: caller() });
    expect((await registry.invoke("t", { n: "x" }, { caller: caller() })).data).toBe("outer");
    expect(seen).toEqual([
      ["inner", "ana", 1, undefined],
      ["outer", "ana", 1, undefined],
      ["inner", "ana", "x", "invalid_arguments"],
      ["outer", "ana", "x", undefined],
    ]);
  });

  test("can refuse a call, and its own errors do not leak", async () => {
    const handler = vi.fn();
    const { registry } = registryOf({ handler });
    registry.use(({ args }) =>
      Promise.reject(args.expected ? new ToolError("Slow down.") : new Error("secret")),
    );
    expect((await registry.invoke("t", { expected: true })).error.message).toBe("Slow down.");
    expect((await registry.invoke("t", {})).error.code).toBe("internal");
    expect(handler).not.toHaveBeenCalled();
  });
});

test("prepare runs before the check", async () => {
  const inputJsonSchema = Type.Object({ id: Type.Integer() });
  const { registry } = registryOf({ inputJsonSchema, prepare: (raw) => ({ id: raw.legacyId }) });
  expect((await registry.invoke("t", { legacyId: "7" })).data).toEqual({ id: 7 });
});

test("a schema that refers to itself is reported once and still enforced", async () => {
  const Tree = Type.Recursive((Self) => Type.Object({ name: Type.String(), children: Type.Array(Self) }));
  const { registry, logger } = registryOf({ inputJsonSchema: Tree });
  const outcome = await registry.invoke("t", {
    name: "a",
    children: [{ name: "b", children: [{ children: [] }] }],
  });
  expect(outcome.error.issues[0].path).toEqual(["children", 0, "children", 0, "name"]);
  expect(logger.warn).toHaveBeenCalledExactlyOnceWith(
    { tool: "t" },
    expect.stringContaining("refers to itself"),
  );
});
