import { expect, test } from "vitest";
import { START } from "../../test/clock.ts";
import { startRig } from "../../test/rig.ts";

/** Lets time pass in a window that opened at the start. */
const inWindow = (rig, seconds, duty = {}) =>
  rig.pass(seconds, () =>
    rig.history.scheduleWatcher.expect([{ routeId: "r1", since: START, isStarted: true, ...duty }]),
  );
const offAir = ({ incidents }) => incidents.filter(({ type }) => type === "off_air");

test("a feed that connects at once is no outage, and nor is the stop or a start soon after", async () => {
  const rig = await startRig();
  rig.status("starting");
  await inWindow(rig, 3);
  rig.status("processing");
  await inWindow(rig, 20);
  rig.status(null);
  await inWindow(rig, 1, { since: Date.now() + 1000, isStarted: false });
  await rig.goLive();
  expect(offAir(rig)).toEqual([]);
  expect(await rig.report()).toMatchObject({ summary: { outages: 0 }, availability: [{ percent: 100 }] });
});

test("a feed that is late is off air from the window's opening", async () => {
  const rig = await startRig();
  rig.status("starting");
  await inWindow(rig, 15);
  expect(offAir(rig)).toMatchObject([
    { at: START, cause: expect.stringContaining("feed was not there"), graceMs: 5000 },
  ]);
  rig.status("processing");
  await inWindow(rig, 45);
  expect((await rig.report()).availability).toMatchObject([{ percent: 75, expected_ms: 60_000 }]);
});

test("a start that keeps failing is one outage, over a restart and until the window closes", async () => {
  const rig = await startRig();
  const failing = { isStarted: false, problem: "It has no source." };
  await inWindow(rig, 10, failing);
  rig.kill();
  await rig.start();
  await inWindow(rig, 30, failing);
  rig.history.scheduleWatcher.expect([]);
  rig.history.scheduleWatcher.hear({
    type: "missed",
    routeId: "r1",
    window: { from: START, to: Date.now() },
    text: "",
  });
  await rig.pass(10);
  expect(await rig.report()).toMatchObject({
    timeline: [
      { text: "Off air for 40 s, until it was stopped. Its scheduled start failed. It has no source." },
    ],
    availability: [{ percent: 0, expected_ms: 40_000 }],
  });
  expect(rig.incidents.map(({ type }) => type)).not.toContain("schedule");
});

test("the outage of a gateway that was down at the stop ends with the window", async () => {
  const rig = await startRig();
  await rig.goLive();
  await inWindow(rig, 10);
  await rig.history.stop();
  rig.jump(3600);
  await rig.start();
  rig.history.scheduleWatcher.hear({ type: "closed", routeId: "r1", at: START + 40_000 });
  expect(await rig.report({ window: "last_6_hour" })).toMatchObject({
    summary: { off_air_ms: 30_000 },
    availability: [{ percent: 25 }],
  });
});

test("a route that came to this node late has lost that time, though it is on air when first seen", async () => {
  const rig = await startRig();
  await rig.pass(6);
  await rig.goLive();
  await inWindow(rig, 18);
  expect((await rig.report()).availability).toMatchObject([{ percent: 75, expected_ms: 24_000 }]);
});
