import { DATABASES, openDatabase } from "@patchbay/test-support/postgres";
import { expect, test } from "vitest";
import { after } from "../../test/clock.ts";
import { startRig } from "../../test/rig.ts";
import { deleteExpired } from "../storage/retention.ts";

const DAY = 86_400;

/** A route on air whose checks a test sets by "kind endpoint": a fault, or null for none. */
async function onAir(options?) {
  const rig = await startRig(options);
  const faults = { "taker_lost studio": null, "no_receiver studio": null, "backup_dead backup": null };
  function check(changes = {}, isOnAir = true) {
    const checks = Object.entries(Object.assign(faults, changes)).map(([key, fault]) => {
      const [kind, endpointId] = key.split(" ");
      return { kind, endpointId, fault };
    });
    rig.history.recordCheckup({
      routeId: "r1",
      at: Date.now(),
      isOnAir,
      activeSourceId: rig.active.r1,
      checks,
    });
  }
  await rig.goLive();
  const all = { route_id: "r1", from: after(0) };
  return Object.assign(rig, {
    check,
    told: async () => (await rig.report(all)).timeline.map(({ text }) => text),
    available: async (range?) => (await rig.report({ ...all, ...range })).availability[0],
    news: () => rig.incidents.filter(({ type }) => type === "fault"),
  });
}
const broken = (cause = "No answer.") => ({ cause, since: Date.now() });
const NEVER = { cause: "Nobody has connected yet.", since: null };

test.each(DATABASES)(
  "on %s, a lost taker, an outage and a dead gateway each count where they belong",
  async (kind) => {
    const rig = await onAir({ db: await openDatabase(kind) });
    rig.check();
    rig.jump(100);
    rig.check({ "taker_lost studio": broken() });
    rig.jump(20);
    await rig.history.stop({ handOver: true });
    await rig.start({ adopt: true });
    rig.check();
    rig.jump(10);
    rig.status("reconnecting", { cause: "Silence." });
    rig.jump(10);
    rig.check({ "taker_lost studio": null }, false);
    rig.jump(10);
    rig.status("processing");
    rig.jump(250);
    await rig.history.save();
    rig.kill();
    rig.jump(100);
    await rig.start();
    await rig.goLive();
    rig.check();
    rig.jump(500);
    rig.status(null);
    rig.jump(5000);

    expect((await rig.told())[0]).toBe('The destination "Studio" could not deliver for 40 s. No answer.');
    expect(await rig.available()).toMatchObject({
      percent: 88,
      expected_ms: 1_000_000,
      destinations: [{ destination_name: "Studio", percent: 85, lost_ms: 150_000 }],
    });
    expect(await rig.available({ from: after(90), to: after(110) })).toMatchObject({
      percent: 100,
      destinations: [{ percent: 50 }],
    });
    expect(await rig.available({ from: after(2000) })).toBeUndefined();
  },
);

test("a destination that was down with its route, and again soon after, loses each second once", async () => {
  const rig = await onAir();
  rig.check();
  rig.jump(100);
  rig.status("restarting");
  rig.check({ "taker_lost studio": NEVER }, false);
  rig.jump(10);
  rig.status("processing");
  rig.check({ "taker_lost studio": null });
  rig.jump(20);
  rig.check({ "taker_lost studio": NEVER });
  rig.jump(2);
  rig.check({ "taker_lost studio": null });
  rig.jump(100);

  expect(await rig.available()).toMatchObject({ lost_ms: 10_000, destinations: [{ lost_ms: 12_000 }] });
});

test("a route that has been on air for longer than history is kept is measured over what is kept", async () => {
  const rig = await onAir();
  rig.check();
  for (const days of [5, 30]) {
    rig.jump(days * DAY);
    rig.status("reconnecting");
    rig.jump(0.3 * DAY);
    rig.status("processing");
  }
  rig.jump(DAY);
  await rig.history.save();
  await deleteExpired(rig.db, new AbortController().signal);
  rig.status(null);
  expect(await rig.available()).toMatchObject({
    percent: 99,
    expected_ms: 30 * DAY * 1000,
    destinations: [{ percent: 99 }],
  });
});

test("a first dial and an unused listener are no news, and a backup that never connects is after 20 s", async () => {
  const rig = await onAir();
  rig.check({ "taker_lost studio": NEVER, "no_receiver studio": NEVER, "backup_dead backup": NEVER });
  rig.jump(2);
  rig.check({ "taker_lost studio": null });
  expect(await rig.told()).toEqual([]);
  rig.jump(18);
  rig.check();
  expect(await rig.told()).toEqual([
    'The standby source "Backup" could not have taken over for 20 s, and that goes on. Nobody has connected yet.',
  ]);
  expect(rig.news()).toMatchObject([{ kind: "backup_dead" }]);
  expect(await rig.available()).toMatchObject({ destinations: [{ lost_ms: 2000, no_receiver_ms: 20_000 }] });
});

test("neither the source that a failover left nor the backup of a route that is off air is news at once", async () => {
  const rig = await onAir();
  rig.check({ "backup_dead main": null });
  rig.jump(10);
  rig.switchTo("backup");
  rig.check();
  rig.jump(1);
  rig.check({ "backup_dead main": broken() });
  rig.check({ "taker_lost studio": broken() }, false);
  rig.jump(60);
  rig.check({}, false);
  expect(rig.news()).toEqual([]);
});

test("a fault is dated from its own start, and not from a first dial shortly before it", async () => {
  const rig = await onAir();
  rig.check({ "taker_lost studio": NEVER });
  rig.jump(2);
  rig.check({ "taker_lost studio": null });
  rig.jump(25);
  rig.check({ "taker_lost studio": NEVER });
  rig.jump(23);
  rig.check();
  expect(await rig.told()).toEqual([
    'The destination "Studio" could not deliver for 23 s, and that goes on. Nobody has connected yet.',
  ]);
  expect(await rig.available()).toMatchObject({ destinations: [{ lost_ms: 25_000 }] });
});

test("a flapping taker takes an entry a minute, and its time is exact", async () => {
  const rig = await onAir();
  rig.check();
  for (let flap = 0; flap < 60; flap++) {
    rig.jump(4);
    rig.check({ "taker_lost studio": broken() });
    rig.jump(1);
    rig.check({ "taker_lost studio": null });
  }
  expect(await rig.told()).toEqual(
    Array(5).fill('The destination "Studio" could not deliver 12 times, for 12 s in all. No answer.'),
  );
  expect(await rig.available()).toMatchObject({ percent: 100, destinations: [{ percent: 80 }] });
});

test("300 takers that fail together are one entry", async () => {
  const rig = await onAir();
  const all = (fault) =>
    Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`taker_lost d${n}`, fault]));
  rig.check(all(null));
  rig.jump(10);
  rig.check(all(broken()));
  rig.jump(30);
  rig.check(all(null));
  expect(await rig.told()).toEqual([
    "300 destinations (d0, d1, d2 and 297 more) could not deliver for 30 s. The first: No answer.",
  ]);
  expect(await rig.available()).toMatchObject({
    destinations_total: 301,
    destinations: { 0: { percent: 25 } },
  });
});

test("a stop and a start within an outage leave one outage, across a reload too", async () => {
  const rig = await onAir();
  rig.jump(60);
  rig.status("reconnecting", { cause: "Silence." });
  rig.jump(10);
  rig.status(null);
  await rig.history.stop({ handOver: true });
  await rig.start({ adopt: true });
  rig.jump(20);
  rig.status("starting");
  rig.jump(10);
  rig.status("processing");
  expect((await rig.told())[0]).toBe('Off air for 40 s. "Main": Silence.');
  expect(rig.incidents.at(-1)).toMatchObject({ type: "on_air", offAirMs: 40_000 });
  expect(await rig.available()).toMatchObject({ percent: 60, expected_ms: 100_000 });
});

test.each([
  [
    10,
    ["Off air for 35 s, and still is. The route was stopped and started, and its feed did not come back."],
  ],
  [600, []],
])("a feed that does not follow a start %i s after a stop", async (pause, told) => {
  const rig = await onAir();
  rig.jump(60);
  rig.status(null);
  rig.jump(pause);
  rig.status("starting");
  await rig.pass(35);
  expect(await rig.told()).toEqual(told);
  expect(rig.incidents.filter(({ expected }) => expected === false)).toHaveLength(told.length);
});

test("a route that fails the same way at every retry is recorded once it has done so twice", async () => {
  const rig = await startRig();
  for (let retry = 0; retry < 20; retry++) {
    rig.status("starting");
    rig.status("failed", { cause: "Set aside." });
    rig.jump(10);
  }
  await rig.goLive();
  const { events } = await rig.history.statusChanges({});
  expect(
    events
      .map(({ new_status }) => new_status)
      .reverse()
      .join(" "),
  ).toBe("starting failed starting failed starting processing");
  expect((await rig.report()).timeline).toMatchObject([{ duration_ms: 200_000 }]);
});

test.each([
  [{ pictureGapMs: 1840, method: "splice" }, "The picture was gone for 1.8 s.", 1840],
  [{ pictureGapMs: null, method: "cut" }, "may have been gone for longer, or not have come back.", 400],
])("a switch with %j is told, and counted, by the picture", async (details, text, lost_ms) => {
  const rig = await onAir();
  rig.jump(10);
  rig.switchTo("backup", { seamless: false, lostPackets: null, stallMs: 400, ...details });
  rig.jump(10);
  expect((await rig.told())[0]).toContain(text);
  expect(await rig.available()).toMatchObject({ lost_ms });
});

test("what changed while the control plane was away is judged at its time, by the same thresholds", async () => {
  const rig = await onAir();
  const replay = (seconds, key, fault) => {
    const [kind, endpointId] = key.split(" ");
    const route = { routeId: "r1", isOnAir: true, activeSourceId: "main", isPartial: true };
    const at = Date.parse(after(seconds));
    rig.history.recordCheckup({ ...route, at, checks: [{ kind, endpointId, fault }] });
  };
  rig.check({ "backup_dead backup": NEVER, "taker_lost slow": NEVER });
  rig.jump(10);
  await rig.history.stop({ handOver: true });
  rig.jump(100);
  await rig.start({ adopt: true });
  replay(12, "taker_lost studio", null);
  replay(13, "taker_lost studio", { cause: "No answer.", since: Date.parse(after(13)) });
  replay(18, "taker_lost slow", NEVER);
  replay(19, "taker_lost slow", null);
  replay(21, "backup_dead backup", NEVER);
  replay(22, "backup_dead backup", null);
  replay(43, "taker_lost studio", null);

  expect(await rig.told()).toEqual([
    'The standby source "Backup" could not have taken over for 22 s. Nobody has connected yet.',
    'The destination "Studio" could not deliver for 30 s. No answer.',
    "The control plane was reloaded. The routes ran on.",
  ]);
  expect(rig.news()).toMatchObject([{ lateMs: 97_000 }, { lateMs: 89_000 }]);
});

test("a reload too short to hide a black picture is no fault", async () => {
  const rig = await onAir();
  rig.check({ "black ": null });
  await rig.history.stop({ handOver: true });
  rig.jump(2);
  await rig.start({ adopt: true });
  rig.check();

  expect(await rig.told()).toEqual(["The control plane was reloaded. The routes ran on."]);
});

test("the report says when a watched picture was not watched, also over a start that failed", async () => {
  const rig = await onAir();
  rig.check({ "black ": null });
  await rig.history.save();
  rig.kill();
  rig.jump(20);
  await rig.start({ adopt: true });
  await rig.history.stop({ handOver: true });
  rig.jump(20);
  await rig.start({ adopt: true });
  rig.check();
  rig.check();

  const { timeline } = await rig.report({ from: after(5), to: after(10) });
  expect(timeline).toMatchObject([{ kind: "unwatched", ts: after(0), duration_ms: 40_000 }]);
});
