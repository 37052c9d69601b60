import { freeUdpPort } from "@patchbay/test-support";
import { refuseInserts } from "@patchbay/test-support/postgres";
import { DAY, HOUR, isoSeconds } from "@patchbay/wording";
import { expect, test } from "vitest";
import { listener, startTestToolkit, udp } from "../../test/toolkit.ts";

const daily = (start, stop) => ({ time_zone: "UTC", windows: [{ start, stop }] });

/** A toolkit whose schedules go by a clock that the test sets, in hours from midnight five days ago. */
async function startOnClock() {
  const midnight = Math.floor(Date.now() / DAY - 5) * DAY;
  let hours = 9;
  const clock = () => midnight + hours * HOUR;
  const rig = {
    kit: await startTestToolkit({ clock }),
    at: (hour) => isoSeconds(midnight + hour * HOUR),
    set(hour) {
      hours = hour;
    },
    async restartAt(hour) {
      await rig.kit.stop();
      hours = hour;
      rig.kit = await startTestToolkit({ clock, db: rig.kit.db });
    },
    create: async (name, schedule, more?) =>
      rig.kit.createRoute({ name, schedule, sources: [listener(await freeUdpPort())], ...more }),
    running: async () =>
      (await rig.kit.data("list_routes"))
        .flatMap(({ name, status }) => (status === "stopped" ? [] : name))
        .sort(),
    untilRunning: (...names) => expect.poll(rig.running).toEqual(names),
    report: (route_id, more?) => rig.kit.data("get_incident_report", { route_id, from: rig.at(0), ...more }),
    deedsOn: async (route_id) =>
      (await rig.report(route_id)).timeline
        .filter(({ actor_kind }) => actor_kind === "schedule")
        .map(({ text }) => text),
  };
  return rig;
}

test("a schedule starts and stops routes, but yields to people and to protection", async () => {
  const { kit, at, set, create, untilRunning, deedsOn } = await startOnClock();
  const destinations = [udp(await freeUdpPort())];
  const windows = [
    { start: "10am", end: "11:00", days: ["mon-fri", "sat", "sun"], from: "" },
    { start: 11, stop: "noon" },
  ];
  const news = await create("News", { timezone: "utc", windows }, { destinations });
  expect(news.schedule.windows[0]).toEqual({ start: "10:00", stop: "11:00", days: "daily" });
  expect(news.schedule_status).toEqual({
    text: expect.stringMatching(
      /^Next start: \w{3} \d+ \w{3} \d{4} 10:00 \(UTC\)\. Next stop: .* 12:00 \(UTC\)\./,
    ),
    ...{ in_window: false, next_start: at(10), next_stop: at(12) },
  });
  // It takes over the same output at the same instant.
  await create("Sport", daily("12:00", "13:00"), { destinations });
  await create("Held", daily("10:00", "12:30"));
  await create("Safe", daily("10:00", "12:00"), { protected: true });
  await create("Empty", daily("10:00", "12:00"), { sources: [] });
  await create("Live", null);
  await kit.data("start_route", { route_id: "Live" });

  set(10);
  await untilRunning("Held", "Live", "News", "Safe");
  set(11.5);
  expect(await kit.data("get_route_health", { route_id: "Empty" })).toMatchObject({
    health: "down",
    findings: [{ code: "start_overdue" }],
  });
  const stopped = await kit.as("operate").invoke("stop_route", { route_id: "Held" });
  expect(stopped.data.notes[0]).toContain("someone has stopped it. Next start");
  const update = (route_id, route, clear?) => kit.data("update_route", { route_id, route, clear });
  await update("Held", { schedule: daily("10:30", "12:45") });
  expect((await update("Live", { schedule: daily("10:00", "11:00") })).schedule_status.text).toContain(
    "left running",
  );
  expect(await update("News", await kit.data("get_route", { route_id: "News" }))).toMatchObject({
    schedule: news.schedule,
  });
  expect(await update("News", { schedule: { time_zone: "", windows: [] } })).toMatchObject({
    schedule: news.schedule,
  });
  await kit.data("create_source", { route_id: "Empty", source: listener(await freeUdpPort()) });
  await untilRunning("Empty", "Live", "News", "Safe");

  set(12);
  await untilRunning("Live", "Safe", "Sport");
  expect(await deedsOn("News")).toEqual(["The schedule started route.", "The schedule stopped route."]);
  expect(await deedsOn("Safe")).toEqual([
    "The schedule started route.",
    "The schedule did not stop the protected route.",
  ]);
  expect(await update("Sport", {}, ["schedule"])).not.toHaveProperty("schedule");
  await create("Now", daily("11:00", "13:00"));
  await untilRunning("Live", "Now", "Safe", "Sport");
  set(24 + 11);
  await untilRunning("Empty", "Held", "Now", "Safe", "Sport");
});

test("what was missed is caught up, a hold outlasts a restart, and past windows outlast an edit", async () => {
  const rig = await startOnClock();
  const { create, restartAt, untilRunning, at } = rig;
  await create("Late", daily("10:00", "12:00"));
  await create("Gone", daily("09:15", "09:45"));
  await create("Held", daily("08:00", "12:00"), { enabled: true });
  const over = await create("Over", daily("08:00", "10:00"));
  await untilRunning("Held", "Over");
  await rig.kit.data("stop_route", { route_id: "Held" });

  await restartAt(11);
  expect(rig.kit.engine.snapshot(over.id)).toBeUndefined();
  await untilRunning("Late");
  expect(await rig.deedsOn("Over")).toEqual(["The schedule started route.", "The schedule stopped route."]);
  expect(await rig.deedsOn("Gone")).toEqual([]);
  const lost = [{ percent: 0, expected_ms: HOUR / 2 }];
  expect(await rig.report("Gone")).toMatchObject({ availability: lost, summary: { outages: 1 } });

  // It has had no feed, and is in service from its window's opening until today.
  const late = async () => (await rig.report("Late", { to: at(24) })).availability;
  expect(await late()).toMatchObject([{ percent: 0, expected_ms: 2 * HOUR }]);
  rig.set(11.5);
  await rig.kit.data("update_route", { route_id: "Late", route: { schedule: daily("11:00", "15:00") } });
  expect(await late()).toMatchObject([{ percent: 0, expected_ms: 5 * HOUR }]);

  const allow = await refuseInserts(rig.kit.db, "wanted_states");
  rig.set(24 + 8);
  await expect
    .poll(() => rig.kit.logs.filter(({ message }) => /follow a schedule/.test(message)))
    .not.toEqual([]);
  await allow();
  await untilRunning("Held", "Over");
});

test("apply and clone carry a schedule, and many routes start in one change", async () => {
  const { kit, set, untilRunning } = await startOnClock();
  const names = ["A", "B", "C"];
  const routes = await Promise.all(
    names.map(async (name) => ({ name, sources: [listener(await freeUdpPort())] })),
  );
  await kit.data("apply_routes", { routes, defaults: { schedule: daily("10am", 11) } });
  const { schedule } = await kit.data("get_route", { route_id: "A" });
  expect(schedule.windows).toEqual([{ start: "10:00", stop: "11:00", days: "daily" }]);
  await kit.data("clone_route", {
    route_id: "A",
    name: "D",
    route: { sources: [listener(await freeUdpPort())] },
  });
  const revision = () => kit.control.reconciler.plan.config.revision;
  const before = revision();
  await kit.data("apply_routes", { routes, defaults: { schedule: daily("10:00", "11 am") } });
  set(10);
  await untilRunning(...names, "D");
  expect(revision()).toBe(before + 1);
});
