import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { freeUdpPort, openSqlite, sendPattern } from "@patchbay/test-support";
import { sql } from "kysely";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test, vi } from "vitest";
import { startTestGateway } from "../../test/gateway.ts";
import { routeOnAir, srtListener, udpOutput } from "../../test/routes.ts";
import { receiveWebhooks } from "../../test/webhook-receiver.ts";
import { startAlerts } from "./alerts.ts";
import { createWebhook, createWebhookSecret } from "./webhook.ts";

/** A busy machine may add a notice of a stall. */
const aboutRoutes = (requests) =>
  requests.map(({ json }) => json).filter(({ type }) => type.startsWith("route."));

test("a real route that switches, goes down and recovers posts signed alerts", async () => {
  const { url, requests } = await receiveWebhooks();
  const gateway = await startTestGateway({ webhookUrl: url });
  const mcp = await gateway.connect();
  const { route, encoder, port } = await routeOnAir(mcp);
  const backupPort = await freeUdpPort();
  const backup = await mcp.data("create_source", {
    route_id: route.id,
    source: srtListener(backupPort, { name: "Spare" }),
  });
  const backupEncoder = sendPattern(`srt://127.0.0.1:${backupPort}`);
  await expect.poll(() => gateway.toolkit.engine.snapshot(route.id).sources[1]?.state).toBe("flowing");
  const latest = () => aboutRoutes(requests).at(-1);

  encoder.process.kill("SIGKILL");
  await expect.poll(latest).toMatchObject({
    type: "route.switched",
    text: expect.stringContaining('Route "Cam 1" switched to "Spare"'),
    data: { route_id: route.id, from_source_id: route.sources[0].id, to_source_id: backup.id },
  });
  backupEncoder.process.kill("SIGKILL");
  await expect
    .poll(latest)
    .toMatchObject({ type: "route.down", data: { route_name: "Cam 1", cause: expect.any(String) } });
  sendPattern(`srt://127.0.0.1:${port}`);
  await expect.poll(() => latest().type).toBe("route.recovered");

  const verifier = new Webhook(readFileSync(gateway.paths.webhookSecret, "utf8").trim());
  for (const { body, headers, json } of requests) expect(verifier.verify(body, headers)).toEqual(json);
  expect(statSync(gateway.paths.webhookSecret).mode & 0o777).toBe(0o600);
  expect(JSON.stringify(gateway.logs)).not.toContain("s3cret");
});

test("a route that cannot bind when the gateway starts is an alert too", async () => {
  const port = await freeUdpPort();
  const first = await startTestGateway();
  const route = {
    name: "Boot",
    enabled: true,
    sources: [srtListener(port)],
    destinations: [udpOutput(await freeUdpPort())],
  };
  await (await first.connect()).call("create_route", { route });
  await first.stop();
  const squatter = createSocket("udp4").bind(port, "127.0.0.1");
  onTestFinished(() => void squatter.close());
  await once(squatter, "listening");

  const { url, requests } = await receiveWebhooks();
  await startTestGateway({ dataDir: first.dataDir, webhookUrl: url });
  await expect
    .poll(() => aboutRoutes(requests)[0]?.text)
    .toMatch(new RegExp(`Route "Boot" is down.*${port}`));
});

test("alerts go out while another program holds the write lock, and after the clock is set back", async () => {
  const { url, requests } = await receiveWebhooks();
  const gateway = await startTestGateway({ webhookUrl: url });
  const mcp = await gateway.connect();
  const { encoder, port } = await routeOnAir(mcp);
  const other = openSqlite(gateway.paths.database);
  await sql`begin immediate`.execute(other);

  encoder.process.kill("SIGKILL");
  await expect
    .poll(() => aboutRoutes(requests)[0])
    .toMatchObject({ type: "route.down", data: { route_name: "Cam 1" } });
  const now = Date.now;
  vi.spyOn(Date, "now").mockImplementation(() => now() - 3_600_000);
  sendPattern(`srt://127.0.0.1:${port}`);
  await expect.poll(() => aboutRoutes(requests)[1]?.type).toBe("route.recovered");

  await sql`rollback`.execute(other);
  const { down_ms } = aboutRoutes(requests)[1].data;
  expect(down_ms).toSatisfy((ms) => ms >= 1000 && ms < 60_000);
  const outages = async () => (await mcp.data("get_incident_report", { type: "outage" })).timeline;
  await expect.poll(outages).toMatchObject([{ duration_ms: down_ms }]);
});

test("an engine that was stopped for a while is told as the gateway's own stall, and as no outage", async () => {
  const { url, requests } = await receiveWebhooks();
  const gateway = await startTestGateway({ webhookUrl: url });
  const mcp = await gateway.connect();
  const { route } = await routeOnAir(mcp);
  const { pid } = gateway.toolkit.engine;
  process.kill(pid, "SIGSTOP");
  await delay(1200);
  process.kill(pid, "SIGCONT");

  await expect
    .poll(() => requests[0]?.json)
    .toMatchObject({ type: "gateway.notice", data: { reason: "engine_stalled" } });
  const { summary, timeline } = await mcp.data("get_incident_report", {
    route_id: route.id,
    type: "gateway",
  });
  expect([summary.outages, timeline.at(-1).text]).toEqual([
    0,
    expect.stringContaining("own engine did not run"),
  ]);
});

test("a fault that came and went while the control plane was away is told afterwards, with its times", async () => {
  const { url, requests } = await receiveWebhooks();
  const [at, fault] = [Date.now() - 60_000, { kind: "taker_lost", routeId: "r1", endpointId: "studio" }];
  const history = {
    follow(create) {
      const { observe } = create(undefined);
      observe({ ...fault, type: "fault", at, cause: "No answer.", lateMs: 60_000 });
      observe({ ...fault, type: "mended", at: at + 10_000, lastedMs: 10_000, lateMs: 50_000 });
    },
    elapsed: Date.now,
    nameOf: String,
    save: async () => {},
  };
  const webhook = createWebhook({ url, secret: createWebhookSecret(), logger: console });
  onTestFinished(startAlerts({ history }, webhook).stop);
  await expect
    .poll(() => requests.map(({ json }) => [json.type, Date.parse(json.timestamp) - at]))
    .toEqual([
      ["destination.lost", 0],
      ["destination.recovered", 10_000],
    ]);
});
