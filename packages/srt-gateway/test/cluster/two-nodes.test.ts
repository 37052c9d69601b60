import { once } from "node:events";
import { createServer, request } from "node:http";
import { freeUdpPort, receiveUdp, sendPattern } from "@patchbay/test-support";
import { freshPostgres, proxyTo } from "@patchbay/test-support/postgres";
import { expect, onTestFinished, test } from "vitest";
import { PASSWORD, startTestGateway } from "../gateway.ts";
import { connectMcp } from "../mcp-client.ts";
import { logIn } from "../rest-client.ts";
import { srtListener, udpOutput, untilStatus } from "../routes.ts";
import { receiveWebhooks } from "../webhook-receiver.ts";

/** Sends each request to the next gateway in turn. */
async function roundRobin(gateways) {
  let turn = 0;
  const server = createServer((incoming, reply) => {
    const { url } = gateways[turn++ % gateways.length];
    const options = { method: incoming.method, headers: incoming.headers };
    const outgoing = request(url + incoming.url, options, (answer) => {
      reply.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.on("error", () => reply.destroy()).pipe(reply);
    });
    incoming.pipe(outgoing.on("error", () => reply.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test("two nodes are one gateway, move a route between them, and keep it when one stops", {
  timeout: 180_000,
}, async () => {
  const [databaseUrl, hooks] = [await freshPostgres(), await receiveWebhooks()];
  const line = await proxyTo(databaseUrl);
  const shared = { databaseUrl, leaseMs: 2000, webhookUrl: hooks.url };
  const [a, b] = await Promise.all([
    startTestGateway({ ...shared, node: "A", publicHost: "a.example", databaseUrl: line.url }),
    startTestGateway({ ...shared, node: "b", publicHost: "b.example" }),
  ]);
  const twin = expect(startTestGateway({ ...shared, node: "b" })).rejects.toThrow(/running as node "b"/);
  const token = await a.token();
  const [viaA, viaB] = [await a.connect({ token }), await b.connect({ token })];
  const nodesOf = async (mcp) =>
    (await mcp.data("list_nodes")).map(({ name, status }) => `${name} ${status}`);
  expect(await nodesOf(viaB)).toEqual(["a up", "b self"]);

  // A route of node a, all by way of node b.
  const [port, spare, output] = [await freeUdpPort(), await freeUdpPort(), await receiveUdp()];
  const route_id = "Cam";
  const sources = [{ url: `srt://127.0.0.1:${port}?mode=listener` }, srtListener(spare)];
  const route = { name: route_id, nodes: ["A", "b"], sources, destinations: [udpOutput(output.port)] };
  const made = await viaB.data("create_route", { route });
  expect(made).toMatchObject({ placed_on: "a", nodes: ["a", "b"], status: "stopped" });
  await viaB.call("start_route", { route_id });
  const encoder = () => sendPattern(`srt://127.0.0.1:${port}`);
  encoder();
  await untilStatus(viaB, route_id, "processing");
  expect([a, b].map(({ toolkit }) => toolkit.control.reconciler.plan.specs.size)).toEqual([1, 0]);
  expect((await viaB.data("list_routes", { status: "processing" })).map(({ name }) => name)).toEqual(["Cam"]);
  expect((await viaB.data("get_fleet_health")).routes).toMatchObject([
    { status: "processing", placed_on: "a" },
  ]);
  expect((await viaB.data("list_connections")).connections).toHaveLength(1);
  const [picture, probe] = await Promise.all([
    viaB.result("get_thumbnail", { route_id }),
    viaB.data("test_source", { route_id, source_id: made.sources[0].id }),
  ]);
  expect(picture.content).toContainEqual(expect.objectContaining({ type: "image" }));
  expect(probe.streams).not.toEqual([]);
  const { endpoints } = await viaB.data("get_connect_info", { route_id, endpoint_id: made.sources[0].id });
  expect(endpoints).toMatchObject([
    { host: "a.example", port, standby: { node: "b", host: "b.example", port } },
  ]);
  const checks = () =>
    Promise.all([a, b].map(async ({ url }) => (await fetch(`${url}/health/routes/cam`)).status));
  expect(await checks()).toEqual([200, 503]);
  expect((await fetch(`${a.url}/cluster/hello`, { method: "POST", body: "{}" })).status).toBe(401);

  const metrics = async ({ url }) =>
    (await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } })).text();
  expect([(await metrics(a)).includes(made.id), (await metrics(b)).includes(made.id)]).toEqual([true, false]);

  // Node b plays and hands out what node a segments and records.
  await viaB.call("create_destination", { route_id, destination: { schema: "FILE" } });
  const hls = await viaB.data("create_destination", { route_id, destination: { schema: "HLS" } });
  const info = JSON.stringify(
    await viaB.data("get_connect_info", { route_id, endpoint_id: hls.id, reveal: true }),
  );
  const playlist = async ({ url }) => (await fetch(url + /\/play\/[^"]+m3u8/.exec(info)[0])).text();
  await expect.poll(() => playlist(b)).toContain("#EXTINF");
  await expect.poll(() => viaB.data("list_recordings")).toMatchObject([{ node: "a", route: "Cam" }]);
  const [{ url: download }] = await viaB.data("list_recordings", { route_id });
  const part = await fetch(download, { headers: { range: "bytes=0-187" } });
  expect([download.startsWith(b.url), part.status, (await part.arrayBuffer()).byteLength]).toEqual([
    true,
    206,
    188,
  ]);

  // Two nodes are given one port of node b at once.
  const rival = { nodes: ["b"], sources: [srtListener(await freeUdpPort())] };
  const results = await Promise.all(
    [viaA, viaB].map((mcp, index) =>
      mcp.result("create_route", { route: { ...rival, name: `Rival ${index}` } }),
    ),
  );
  expect(results.filter(({ isError }) => isError).map(({ content }) => content[0].text)).toEqual([
    expect.stringContaining("already in use"),
  ]);

  // Each question is asked by one node and answered at the other.
  const balancer = await roundRobin([a, b]);
  const asked = [];
  const switchTo = (index) => ({ route_id, source_id: made.sources[index].id });
  for (const era of ["2025", "2026"]) {
    const confirm = (question) => asked.push(question) % 2 === 0;
    const mcp = await connectMcp(`${balancer}/mcp`, token, { era, confirm });
    await expect(mcp.call("switch_route_source", switchTo(1))).rejects.toThrow(/did not confirm/);
    expect(await mcp.data("switch_route_source", switchTo(1))).toMatchObject({
      active_source_id: made.sources[1].id,
    });
    await viaB.call("switch_route_source", switchTo(0));
    await untilStatus(viaB, route_id, "processing");
  }
  expect(asked).toEqual(Array(4).fill(expect.stringContaining("which is delivering nothing")));

  // The console is asked before a move.
  const api = await logIn(balancer, PASSWORD);
  const question = await api("POST", "/api/tools/move_route", { route_id });
  expect(question.body.question).toContain('move it from node "a" to node "b"');
  const moved = await api("POST", "/api/tools/move_route?confirm=true", { route_id });
  expect(moved.body.data).toMatchObject({ placed_on: "b", moved: [{ name: "Cam", from: "a", to: "b" }] });
  expect(JSON.stringify(moved.body)).not.toMatch(/failed|already in use/);
  expect(await checks()).toEqual([503, 200]);
  encoder();
  await untilStatus(viaA, route_id, "processing");

  // With no database, node a still finds the stream for a new viewer.
  line.cut();
  await expect.poll(() => playlist(a)).toContain("#EXTINF");
  line.mend();
  await expect.poll(() => viaA.data("get_connect_info", { route_id })).toMatchObject({ standby_node: "a" });
  const connectInfo = await viaA.result("get_connect_info", { route_id });
  expect(JSON.stringify(connectInfo.content).match(/\S+ then becomes [^ "]+/g)).toEqual([
    ...[port, spare].map((number) => `b.example:${number} then becomes a.example:${number}.`),
    `127.0.0.1:${b.port} then becomes 127.0.0.1:${a.port}.`,
  ]);
  const { endpoints: moves } = await viaA.data("get_connect_info", { route_id });
  expect(moves.find(({ protocol }) => protocol === "FILE")).toMatchObject({ host: null, standby: null });

  await expect(viaA.call("drain_node", { node: "b" })).resolves.toMatchObject({
    data: { moved: [{ to: "a" }] },
  });
  await expect(viaA.call("move_route", { route_id, node: "b" })).rejects.toThrow(/it is draining/);
  await viaA.call("drain_node", { node: "b", mode: "resume" });
  await twin;

  // Node a loses only the database: it keeps the route, shows it, and follows an edit.
  line.cut();
  const conditions = async () => (await viaB.data("get_fleet_health")).conditions.map(({ code }) => code);
  await expect.poll(conditions).toEqual(["node_without_database"]);
  encoder();
  await untilStatus(viaB, route_id, "processing");
  const second = await receiveUdp();
  await viaB.call("create_destination", { route_id, destination: udpOutput(second.port) });
  await expect.poll(() => second.datagrams.length).toBeGreaterThan(0);
  expect(await checks()).toEqual([200, 503]);
  line.mend();
  await expect.poll(conditions).toEqual([]);

  await a.stop();
  await expect.poll(async () => (await viaB.data("get_route", { route_id })).placed_on).toBe("b");
  encoder();
  await untilStatus(viaB, route_id, "processing");
  expect(await nodesOf(viaB)).toEqual(["a down", "b self"]);
  expect((await viaB.call("list_recordings")).notes).toEqual([
    expect.stringContaining('Node "a" does not answer'),
  ]);
  expect((await fetch(download)).status).toBe(503);
  const timeline = JSON.stringify(await viaB.data("get_route_events", { route_id }));
  expect(timeline).toContain("took the route over");
  const lost = () => hooks.requests.map(({ json }) => json).filter(({ type }) => type === "node.lost");
  await expect.poll(lost).toMatchObject([{ data: { node: "a", taken_over: { b: 1 }, stranded: 0 } }]);
  await viaB.call("drain_node", { node: "a", mode: "forget" });
  expect(await nodesOf(viaB)).toEqual(["b self"]);
});
