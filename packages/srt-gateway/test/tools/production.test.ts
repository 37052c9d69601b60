import { decodeStreams, freeUdpPort, sendPattern } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { startTestGateway } from "../gateway.ts";

const PATIENT = { timeout: 30_000 };

/** More than a tokenizer counts: every digit, capital and mark is one, and so are any four small letters. */
const tokensIn = (value) => JSON.stringify(value).match(/[a-z]{1,4}|[{}[\]":,\\]{1,2}|./g).length;

test("twenty cameras with backups on one port take three calls, and one question to stop", async () => {
  const gateway = await startTestGateway();
  const questions = [];
  const mcp = await gateway.connect({ era: "2026", confirm: (question) => questions.push(question) > 0 });
  const url = `srt://127.0.0.1:${await freeUdpPort()}?mode=listener&streamid=auto&passphrase=auto`;
  const list = {
    tag: "final",
    defaults: {
      sources: [
        { name: "Main", url },
        { name: "Backup", url },
      ],
      destinations: [{ name: "Truck", url }],
    },
    routes: Array.from({ length: 20 }, (_, index) => ({ name: `Camera ${index + 1}` })),
  };

  const results = [
    await mcp.result("apply_routes", list),
    await mcp.result("control_routes", { action: "start", tag: "final" }),
    await mcp.result("get_connect_info", { tag: "final", reveal: true }),
  ];
  const [made, started, sheet] = results.map(({ structuredContent }) => structuredContent);
  expect(tokensIn(list)).toBeLessThan(500);
  for (const { content, structuredContent } of results)
    for (const shown of [structuredContent, content.map(({ text }) => text)])
      expect(tokensIn(shown)).toBeLessThan(25_000);
  expect([made.data.counts.create, started.data.counts, started.notes]).toEqual([
    20,
    { started: 20 },
    undefined,
  ]);
  const { endpoints } = sheet.data;
  const fields = endpoints.map(({ clients }) => clients.vmix_makito.fields);
  expect(
    ["port", "stream_id", "passphrase"].map((name) => new Set(fields.map((one) => one[name])).size),
  ).toEqual([1, 60, 60]);
  const viewer = await gateway.connect({ era: "2026", scope: "read" });
  const told = JSON.stringify([
    made,
    started,
    await viewer.call("get_connect_info", { tag: "final" }),
    gateway.logs,
  ]);
  for (const { stream_id, passphrase } of fields)
    expect([told.includes(stream_id), told.includes(passphrase)]).toEqual([false, false]);

  const urlOf = (name) =>
    endpoints.find((one) => one.route === "Camera 7" && one.name === name).clients.ffmpeg.url;
  sendPattern(urlOf("Main"));
  const route = () => mcp.data("get_route", { route_id: "Camera 7" });
  await expect.poll(async () => (await route()).status, PATIENT).toBe("processing");
  const peers = () =>
    gateway.toolkit.engine.snapshot(made.data.routes[6].id).sources[0].connections.map(({ id }) => id);
  const connected = peers();
  const watching = decodeStreams(urlOf("Truck"));
  expect((await mcp.data("apply_routes", list)).counts.unchanged).toBe(20);
  const more = { ...list, routes: [...list.routes, { name: "Camera 21" }], start: true };
  expect((await mcp.data("apply_routes", more)).counts).toMatchObject({ create: 1, unchanged: 20 });
  const slower = { routes: [{ name: "Camera 7", sources: [{ name: "Main", latency: 400 }] }], dry_run: true };
  expect((await mcp.data("apply_routes", slower)).interruptions).toEqual([
    'Route "Camera 7": reconnect its source "Main".',
  ]);
  expect((await watching).map(({ codec_name }) => codec_name)).toEqual(["h264", "aac"]);
  expect([peers(), connected.length, questions]).toEqual([connected, 1, []]);

  await mcp.call("update_route", { route_id: "Camera 1", route: { protected: true } });
  const stopped = await mcp.data("control_routes", { action: "stop", tag: "Final" });
  expect(questions).toEqual(['Route "Camera 7" is on air. This will stop it. Go ahead?']);
  expect([stopped.counts, stopped.routes[0].name]).toEqual([{ skipped: 1, stopped: 20 }, "Camera 1"]);
  const { timeline } = await mcp.data("get_incident_report", { route_id: "Camera 7" });
  const trail = JSON.stringify(timeline);
  for (const action of ["create_route", "start_route", "reveal_passphrase", "stop_route"])
    expect(trail).toContain(action);
});
