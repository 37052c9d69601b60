import { startEngine } from "@patchbay/srt-engine";
import { freeUdpPort, openSqlite } from "@patchbay/test-support";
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
