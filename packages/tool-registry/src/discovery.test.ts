import { Type } from "@sinclair/typebox";
import { expect, onTestFinished, test, vi } from "vitest";
import { defineTool, Orchestrator, ToolRegistry } from "./index.ts";

const tool = (name, description, fields) =>
  defineTool({ name, description, visibility: "on-demand", handler: (data) => ({ data }), ...fields });

function setUp() {
  const registry = new ToolRegistry([
    tool("refund_order", "Give a customer their money back.", {
      inputJsonSchema: Type.Object({ cents: Type.Integer() }),
    }),
    tool("listInvoices", "Show what an order has cost."),
    tool("erase_customer", "Forget a customer.", { scopes: ["admin"] }),
    tool("mail.send", "Write to a customer.", {
      capabilities: { network: true },
      hints: { mcp: { mcpName: "send_mail" } },
    }),
  ]);
  const orchestrator = new Orchestrator(registry, { discovery: true });
  async function find(query, options) {
    const { data } = await orchestrator.invoke("find_tools", { query }, options);
    return data.tools.map(({ name }) => name);
  }
  return { registry, orchestrator, find };
}

test.each([
  ["money back", ["refund_order"]],
  ["order", ["refund_order", "listInvoices"]],
  ["invoice", ["listInvoices"]],
  ["refnd", ["refund_order"]],
  ["mail", ["send_mail"]],
  ["keyword", []],
  ["", []],
])("searching for %j finds %j", async (query, names) => {
  expect(await setUp().find(query)).toEqual(names);
});

test("the search follows the registry", async () => {
  const { registry, find } = setUp();
  expect(await find("ship")).toEqual([]);
  registry.register(tool("ship_parcel", "Post it."));
  expect(await find("ship")).toEqual(["ship_parcel"]);
});

test("a found tool can be described and called, through the same checks and middleware", async () => {
  const { registry, orchestrator } = setUp();
  const seen = [];
  registry.use((call, next) => seen.push(call.tool.name) && next());
  const call = (args) => orchestrator.invoke("call_tool", { name: "refund_order", arguments: args });

  const { data } = await orchestrator.invoke("describe_tool", { name: "refund_order" });
  expect(data.inputSchema.properties).toEqual({ cents: { type: "integer" } });
  expect((await call('{"cents":"5"}')).data).toEqual({ cents: 5 });
  expect(seen).toEqual(["describe_tool", "refund_order"]);
  expect((await call({})).error).toMatchObject({ code: "invalid_arguments", issues: [{ path: ["cents"] }] });
});

test.each([
  ["erase_customer", {}, { caller: { id: "1", name: "ana", scopes: ["admin"] } }],
  ["send_mail", { allows: (each) => !each.capabilities?.network }, {}],
])("%s cannot be found, described or called past scopes or policy", async (name, barred, allowed) => {
  const { orchestrator, find } = setUp();
  expect(await find("customer", barred)).not.toContain(name);
  expect(await find("customer", allowed)).toContain(name);
  for (const via of ["describe_tool", "call_tool"]) {
    expect((await orchestrator.invoke(via, { name }, barred)).error.message).toContain("Unknown tool");
    expect((await orchestrator.invoke(via, { name }, allowed)).ok).toBe(true);
  }
});

test("call_tool does not call itself", async () => {
  const outcome = await setUp().orchestrator.invoke("call_tool", { name: "call_tool" });
  expect(outcome.error.code).toBe("not_found");
});

test("a tool answers only to the name that models see", async () => {
  for (const via of ["describe_tool", "call_tool"]) {
    expect((await setUp().orchestrator.invoke(via, { name: "mail.send" })).error.code).toBe("not_found");
  }
});

test("call_tool leaves a tool its own time-out", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const slow = tool("slow", "Wait.", { timeoutMs: 900, handler: () => new Promise(() => {}) });
  const source = new Orchestrator(new ToolRegistry([slow], { timeoutMs: 100 }), { discovery: true });
  const outcome = source.invoke("call_tool", { name: "slow" });
  await vi.advanceTimersByTimeAsync(900);
  expect((await outcome).error.message).toBe("Timed out after 900 ms.");
});

test("refusals are heard of, direct or through call_tool", async () => {
  const onRefused = vi.fn();
  const source = new Orchestrator(new ToolRegistry([tool("unpinned", "Wait.")], { onRefused }), {
    discovery: true,
  });
  const caller = { id: "1", name: "ana", scopes: [] };
  await source.invoke("unpinned", {}, { caller });
  await source.invoke("call_tool", { name: "missing" }, { caller });
  expect(onRefused.mock.calls.flat()).toMatchObject([
    { name: "unpinned", args: {}, caller },
    { name: "missing", caller },
  ]);
});
