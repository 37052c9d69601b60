import { createSocket } from "node:dgram";
import { once } from "node:events";
import { freeUdpPort, sendPattern } from "@patchbay/test-support";
import { freshPostgres } from "@patchbay/test-support/postgres";
import { expect, onTestFinished, test, vi } from "vitest";
import { startTestGateway } from "../gateway.ts";

test("one call builds, changes and controls the routes of two nodes", async () => {
  const databaseUrl = await freshPostgres();
  const [a, b] = await Promise.all(["a", "b"].map((node) => startTestGateway({ databaseUrl, node })));
  const questions = [];
  const mcp = await a.connect({ era: "2026", confirm: (question) => questions.push(question) > 0 });
  await expect.poll(async () => (await mcp.data("list_nodes")).length).toBe(2);
  const [busy, one, two] = [await freeUdpPort(), await freeUdpPort(), await freeUdpPort()];
  const stranger = createSocket("udp4").bind(busy, "127.0.0.1");
  await once(stranger, "listening");
  onTestFinished(() => void stranger.close());
  const on = (name, node, port) => ({ name, nodes: [node], sources: [{ schema: "UDP", port }] });
  const apply = async (routes, more = {}) =>
    (await mcp.result("apply_routes", { routes, tag: "show", ports: `${busy}`, ...more })).structuredContent;

  const list = [on("A", "a", "auto"), on("B1", "b", one), on("B2", "b", two)];
  const [A, B1, B2] = (await apply(list)).data.routes.map(({ id }) => id);
  expect((await mcp.call("control_routes", { action: "start", tag: "show" })).data.counts).toEqual({
    started: 3,
  });
  const states = () =>
    [
      [a, A],
      [b, B1],
      [b, B2],
    ].map(([node, id]) => node.toolkit.engine.snapshot(id)?.sources[0].state);
  expect(states()).toEqual(["waiting", "waiting", "waiting"]);
  expect((await apply(list)).data.counts.unchanged).toBe(3);

  const wrong = await apply([
    on("C", "nowhere", "auto"),
    on("D", "b", one),
    on("E", "a", "auto"),
    { name: "F", slate: 1 },
  ]);
  expect(Object.keys(wrong.errors).sort()).toEqual([
    "routes.0.nodes",
    "routes.1.sources.0.bind_port",
    "routes.3.slate",
  ]);
  for (const dry_run of [true, false])
    expect(Object.keys((await apply([on("B1", "b", busy)], { dry_run })).errors)).toEqual([
      "routes.0.sources.0.bind_port",
    ]);
  await apply([on("B1", "b", two), on("B2", "b", one)]);
  expect(b.toolkit.control.reconciler.plan.specs.get(B1).sources[0].bind.port).toBe(two);
  await expect.poll(states).toEqual(["waiting", "waiting", "waiting"]);
  const sheet = await mcp.data("get_connect_info", { tag: "show", program: "ffmpeg" });
  expect(sheet.endpoints[1].clients.ffmpeg.url).toContain(`:${two}`);
  const copy = await mcp.data("clone_route", { route_id: "B1", name: "B3", ports: `${busy}` });
  expect((await mcp.data("get_route", { route_id: copy.id })).placed_on).toBe("b");

  const status = async (route_id) => (await mcp.data("get_route", { route_id })).status;
  for (const { clients } of sheet.endpoints.slice(0, 2)) sendPattern(clients.ffmpeg.url);
  for (const route_id of [A, B1]) await expect.poll(() => status(route_id)).toBe("processing");
  const closing = vi.spyOn(b.toolkit.engine, "removeRoute");
  expect((await mcp.data("control_routes", { action: "restart", tag: "show" })).counts).toEqual({
    restarted: 3,
    unchanged: 1,
  });
  expect(questions).toEqual([expect.stringMatching(/"A" is on air.*"B1" is on air/)]);
  expect(closing.mock.calls.flat().sort()).toEqual([B1, B2].sort());
  await mcp.call("control_routes", { action: "stop", tag: "show" });
  expect(states()).toEqual([undefined, undefined, undefined]);
});
