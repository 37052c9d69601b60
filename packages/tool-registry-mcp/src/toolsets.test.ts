import { expect, test } from "vitest";
import { connectHttp, ERAS } from "../test/clients.ts";
import { startHttp, tool } from "../test/servers.ts";
import { INITIALIZE, post } from "../test/wire.ts";

const tools = [
  tool("help"),
  ...["routes", "tags", "extra"].map((toolset) => tool(`list_${toolset}`, { toolset })),
];
const start = () => startHttp({ tools, defaultToolsets: ["routes", "tags"] });

test.each(ERAS)("a %s client picks toolsets in the URL, for listing and calling alike", async (era) => {
  const { url } = await start();
  for (const [query, names] of [
    ["", ["help", "list_routes", "list_tags"]],
    ["?toolsets=", ["help", "list_routes", "list_tags"]],
    ["?toolsets=all", ["help", "list_routes", "list_tags", "list_extra"]],
    ["?toolsets=Extra,%20routes,", ["help", "list_routes", "list_extra"]],
    ["?toolsets=extra&toolsets=tags", ["help", "list_tags", "list_extra"]],
  ]) {
    const { toolNames, call } = await connectHttp(url + query, era);
    expect(await toolNames()).toEqual(names);
    const [calling] = await Promise.allSettled([call("list_extra")]);
    expect(calling.status).toBe(names.includes("list_extra") ? "fulfilled" : "rejected");
  }
});

test("a misspelt toolset is refused with the choices", async () => {
  const response = await post(`${(await start()).url}?toolsets=rotes`, INITIALIZE);
  expect(response.status).toBe(400);
  expect((await response.json()).error.message).toBe(
    'Unknown toolset "rotes". Choose from: all, routes, tags, extra.',
  );
});
