import { ToolRegistry } from "@patchbay/tool-registry";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { serve, WIRINGS } from "../../test/clients.ts";
import { tool } from "../../test/servers.ts";

describe.each(WIRINGS.slice(2))("%s", (wiring) => {
  test.each([
    [z.object({ a: z.string().regex(/^[a-z]+$/i) }), "ABC"],
    [z.object({ a: z.tuple([z.string(), z.number()]) }), ["x", 1]],
    [z.object({ a: z.url() }), "https://example.com/é"],
    [z.object({ a: z.number().multipleOf(0.01) }), 19.99],
    [{ type: "object", properties: { a: { type: "string", pattern: "^\\d\\-\\d$" } } }, "1-2"],
    [{ type: "object", properties: { a: true } }, 1],
  ])("a result that the server accepts is accepted by the client (%#)", async (outputJsonSchema, a) => {
    const { call, toolNames } = await serve(wiring, { tools: [tool("t", { outputJsonSchema })] });
    expect(await toolNames()).toEqual(["t"]);
    expect((await call("t", { a })).structuredContent).toEqual({ a });
  });
});

const image = (data) => ({ display: [{ type: "image", mimeType: "image/png", data }] });

test.each([
  [image(Buffer.from("x")), "must be a string"],
  [image("data:image/png;base64,AAAA"), "bare base64"],
  [{ display: [{ type: "text" }] }, "must be a string"],
  [{ display: null }, "must be an array"],
  [{ data: { n: 1n } }, "BigInt"],
])("a result that cannot be sent is logged and fails the call (%#)", async (result, reason) => {
  const { call, logger } = await serve(WIRINGS[2], { tools: [tool("t", { handler: () => result })] });
  expect((await call("t")).isError).toBe(true);
  expect(logger.error.mock.calls[0][0].err.message).toContain(reason);
});

test("the registry hears of each refused call", async () => {
  const onRefused = vi.fn();
  const tools = [
    tool("scoped", { scopes: ["admin"] }),
    tool("inner", { hints: { mcp: { mcpName: "outer" } } }),
  ];
  const { call } = await serve(WIRINGS[2], { source: new ToolRegistry(tools, { onRefused }) });
  const names = ["missing", "scoped", "inner"];
  for (const name of names) await expect(call(name)).rejects.toThrow("Unknown tool");
  expect(onRefused.mock.calls.map(([{ name }]) => name)).toEqual(names);
});
