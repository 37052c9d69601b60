import { freeUdpPort } from "@patchbay/test-support";
import { freshPostgres } from "@patchbay/test-support/postgres";
import { isoSeconds } from "@patchbay/wording";
import { expect, test } from "vitest";
import { startTestGateway } from "../gateway.ts";
import { srtListener, untilStatus } from "../routes.ts";
import { receiveWebhooks } from "../webhook-receiver.ts";

test("a cluster follows a schedule once, also for a node that has gone, and alerts once", async () => {
  const [databaseUrl, hooks] = [await freshPostgres(), await receiveWebhooks()];
  const shared = { databaseUrl, leaseMs: 2000, webhookUrl: hooks.url };
  const [a, b] = await Promise.all(["a", "b"].map((node) => startTestGateway({ ...shared, node })));
  const mcp = await b.connect();
  const until = (stop) => ({ time_zone: "UTC", windows: [{ start: "now", stop: isoSeconds(stop) }] });
  const create = async (name, more) =>
    mcp.data("create_route", { route: { name, sources: [srtListener(await freeUdpPort())], ...more } });

  await create("Safe", { protected: true });
  await mcp.data("start_route", { route_id: "Safe" });
  await mcp.data("update_route", { route_id: "Safe", route: { schedule: until(Date.now() + 8000) } });
  expect(await create("Cam", { nodes: ["a", "b"] })).toMatchObject({ placed_on: "a" });
  await a.stop();
  await mcp.data("update_route", { route_id: "Cam", route: { schedule: until(Date.now() + 600_000) } });
  await untilStatus(mcp, "Cam", "starting");

  const alerts = (name) =>
    hooks.requests.map(({ json }) => json).filter(({ data }) => data.route_name === name);
  await expect
    .poll(() => alerts("Cam"), { timeout: 40_000 })
    .toMatchObject([{ type: "route.down", text: expect.stringContaining("scheduled window opened") }]);
  expect(alerts("Safe").filter(({ type }) => type === "schedule.protected")).toHaveLength(1);
  expect(await mcp.data("list_routes", { status: "starting" })).toMatchObject([
    { placed_on: "b" },
    { placed_on: "b" },
  ]);
  const { timeline } = await mcp.data("get_incident_report", { type: "change" });
  const deeds = timeline.filter(({ actor_kind }) => actor_kind === "schedule");
  expect(deeds.map(({ action }) => action).sort()).toEqual(["spare_protected_route", "start_route"]);
});
