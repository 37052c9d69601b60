import { expect, test } from "vitest";
import { startRig } from "../../test/rig.ts";

test("availability is cut short, unless it alone is asked for, with a limit", async () => {
  const rig = await startRig();
  await rig.goLive();
  const checks = Array.from({ length: 400 }, (_, index) => ({
    kind: "taker_lost",
    endpointId: `taker ${index}`,
    fault: null,
  }));
  rig.history.recordCheckup({ routeId: "r1", at: Date.now(), isOnAir: true, activeSourceId: "main", checks });
  await rig.pass(2);
  const listed = async (args) => (await rig.report(args)).availability[0].destinations.length;
  expect(await listed({ limit: 1000 })).toBe(150);
  expect(await listed({ type: "availability" })).toBe(150);
  expect(await listed({ type: "availability", limit: 1 })).toBe(400);
});
