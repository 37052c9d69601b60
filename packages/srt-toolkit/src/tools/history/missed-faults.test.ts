import { startEngine } from "@patchbay/srt-engine";
import { freeUdpPort, openSqlite, sendPattern } from "@patchbay/test-support";
import { expect, onTestFinished, test } from "vitest";
import { caller, listener, startTestToolkit } from "../../../test/toolkit.ts";

test("a receiver that was lost and came back while no toolkit ran is recorded once, at its time", async () => {
  const [db, engine] = [openSqlite(), await startEngine({ logger: { error() {} } })];
  onTestFinished(() => engine.stop());
  const first = await startTestToolkit({ db, engine });
  const port = await freeUdpPort();
  const partner = await first.createRoute({ name: "Partner", sources: [listener(port)] });
  await first.data("start_route", { route_id: partner.id });
  const { route_id } = await first.routeOnAir({ destinations: [caller(port, { name: "Uplink" })] });
  const untilUplink = (state) =>
    expect.poll(() => engine.snapshot(route_id).destinations[0].state).toBe(state);
  await untilUplink("flowing");
  await first.stop({ handOver: true });

  const spec = engine.specs().find(({ id }) => id === partner.id);
  await engine.removeRoute(partner.id);
  await untilUplink("connecting");
  const wasLostAt = Date.now();
  await engine.setRoute(spec);
  await untilUplink("flowing");
  const wasBackAt = Date.now();

  await (await startTestToolkit({ db, engine, adopt: true })).stop({ handOver: true });
  const last = await startTestToolkit({ db, engine, adopt: true });
  const { timeline } = await last.data("get_incident_report", { route_id, type: "fault" });
  expect(timeline).toMatchObject([{ kind: "taker_lost", endpoint_name: "Uplink", occurrences: 1 }]);
  expect(Date.parse(timeline[0].ts)).toBeLessThanOrEqual(wasLostAt);
  expect(Date.parse(timeline[0].ended_at)).toSatisfy((at) => at >= wasLostAt && at <= wasBackAt);
});

test("a standby that an edit reconnects has time to come back", async () => {
  const toolkit = await startTestToolkit();
  const port = await freeUdpPort();
  const { route_id, route } = await toolkit.routeOnAir({ sources: [listener(port)] });
  const standby = () => toolkit.engine.snapshot(route_id).sources[1];
  sendPattern(`srt://127.0.0.1:${port}`);
  await expect.poll(() => standby().verdict).toBe("playing");

  await toolkit.data("update_source", { route_id, source_id: route.sources[1].id, source: { latency: 300 } });
  await expect.poll(() => standby().state).toBe("waiting");
  expect(toolkit.history.faultsOf(route_id)).toEqual([]);
});
