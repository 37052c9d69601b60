import { expect, test } from "vitest";
import { startTestGateway } from "../gateway.ts";
import { toolReference } from "./reference.ts";

const names = ({ tools }) => tools.map(({ name }) => name);

test("the tool list is small, truthful about writes, and the source of the reference", async () => {
  const gateway = await startTestGateway();
  const token = await gateway.token();
  const list = async (options) => (await gateway.connect(options)).client.listTools();
  expect(JSON.stringify(await list({ token, toolsets: "" })).length).toBeLessThan(40_000);
  expect(names(await list({ token, toolsets: "routes,sources" }))).toHaveLength(17);

  const all = await list({ token });
  expect(JSON.stringify(all).length).toBeLessThan(52_000);
  const reading = all.tools.filter(({ annotations }) => annotations.readOnlyHint);
  expect(names({ tools: reading })).toEqual(names(all).filter((name) => /^(export|get|list)_/.test(name)));
  expect(names(await list({ scope: "read" }))).toEqual(names({ tools: reading }));
  expect(
    names(await list({ scope: "operate" }))
      .filter((name) => !/^(export|get|list)_/.test(name))
      .sort(),
  ).toEqual([
    ...["control_routes", "disconnect_caller", "restart_route", "start_route", "start_test_signal"],
    ...["stop_route", "stop_test_signal", "switch_route_source", "test_source"],
  ]);

  // After a change to a tool, `npm test -- surface -u` writes the page again.
  await expect(toolReference(gateway.toolkit.registry.list())).toMatchFileSnapshot(
    "../../../../docs/gateway/tools.md",
  );
});

test("failures come in HydraSRT's envelopes, as structured content and as text", async () => {
  const gateway = await startTestGateway();
  const mcp = await gateway.connect({ toolsets: "" });
  const tag = await mcp.data("create_tag", { tag: { name: "a" } });
  await mcp.data("create_tag", { tag: { name: "b" } });
  for (const [name, args, envelope] of [
    ["get_route", { route_id: "nothing" }, { error: "Not found" }],
    ["get_route", {}, { error: "Missing required 'route_id' parameter" }],
    [
      "get_route",
      { id: "x" },
      { error: "Missing required 'route_id' parameter", hints: { id: expect.any(String) } },
    ],
    ["delete_tag", { tag_id: "nothing" }, { error: "Not found" }],
    ["create_tag", { tag: {} }, { errors: { name: ["can't be blank"] } }],
    ["update_tag", { tag_id: tag.id, tag: { name: "b" } }, { errors: { name: ["has already been taken"] } }],
    ["get_system_interface", { sys_name: "eth99" }, { error: "System interface not found: eth99" }],
    ["get_route_pipeline_log_distinct", { route_id: "x", column: "message" }, { error: "Invalid column" }],
    [
      "get_route_events",
      { route_id: "x", window: "live" },
      { error: expect.stringMatching(/^Invalid window/) },
    ],
    ["reboot", {}, { error: "Unknown tool: reboot" }],
  ]) {
    const { isError, structuredContent, content } = await mcp.result(name, args);
    expect([isError, structuredContent, JSON.parse(content[0].text)], name).toEqual([
      true,
      envelope,
      envelope,
    ]);
  }
});

test("routes and their health are resources, and the prompts name real tools", async () => {
  const gateway = await startTestGateway();
  const { client, data } = await gateway.connect();
  const route = await data("create_route", {
    route: { name: "Studio", sources: [{ url: "srt://:9000?passphrase=0123456789" }] },
  });
  const uri = `patchbay://routes/${route.id}`;
  const read = async (uri) => JSON.parse((await client.readResource({ uri })).contents[0].text);
  expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual([
    "patchbay://routes",
    uri,
    `${uri}/health`,
  ]);
  expect(await read(uri)).toEqual(route);
  expect(await read(`${uri}/health`)).toEqual(await data("get_route_health", { route_id: route.id }));
  expect((await read("patchbay://routes")).counts).toEqual({ down: 0, degraded: 0, ok: 0, stopped: 1 });
  await expect(read("patchbay://routes/nothing/health")).rejects.toThrow(/not found/i);

  const tools = names(await client.listTools());
  for (const [name, args] of [
    ["set_up_feed", { name: "Studio" }],
    ["set_up_production", { tag: "Studio" }],
    ["troubleshoot_feed", { route: "Studio" }],
  ]) {
    const { text } = (await client.getPrompt({ name, arguments: args })).messages[0].content;
    expect(text).toContain('"Studio"');
    expect(tools).toEqual(expect.arrayContaining(text.match(/\b[a-z]+(_[a-z]+)+\b/g)));
  }
  const typed = {
    ref: { type: "ref/prompt", name: "troubleshoot_feed" },
    argument: { name: "route", value: "stu" },
  };
  expect((await client.complete(typed)).completion.values).toEqual(["Studio"]);
});
