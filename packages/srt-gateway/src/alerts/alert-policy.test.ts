import { expect, test } from "vitest";
import { alertMessage } from "./alert-message.ts";
import { AlertPolicy } from "./alert-policy.ts";

const MINUTE = 60_000;
const status = (at, from, to, routeId = "r") => ({
  type: "status",
  at,
  routeId,
  from,
  to,
  cause: "No media.",
});
const down = (at, routeId?) => status(at, "processing", "reconnecting", routeId);
const up = (at, routeId?) => status(at, "reconnecting", "processing", routeId);
const switched = (at, fromSourceId = "a") => {
  return { type: "switch", at, routeId: "r", fromSourceId, toSourceId: "b", reason: "zero_bitrate" };
};

/** Plays events against the clock, and returns the alerts with the time at which each was sent. */
function play(events) {
  const policy = new AlertPolicy();
  const pending = events.toSorted((a, b) => a.at - b.at);
  const end = pending.at(-1).at + 30 * MINUTE;
  const sent = [];
  for (let now = 0; now <= end; now += 250) {
    while (pending[0]?.at <= now) policy.observe(pending.shift());
    sent.push(...policy.takeDue(now).map((alert) => ({ ...alert, sentAt: now })));
  }
  return sent;
}

const texts = (events) =>
  play(events).map((alert) => alertMessage(alert, { route: "Cam", source: "B" }).text);

function flapping(minutes, periodMs) {
  const starts = Array.from({ length: (minutes * MINUTE) / periodMs }, (_, index) => index * periodMs);
  return starts.flatMap((at) => [down(at), up(at + periodMs / 2)]);
}

test("an outage and its end are told within a second each", () => {
  expect(play([down(0), up(12_500)]).map(({ sentAt }) => sentAt)).toEqual([1000, 13_500]);
  expect(texts([down(0), up(12_500)])).toEqual([
    'Route "Cam" is down. No media.',
    'Route "Cam" is back on air after 12.5 s.',
  ]);
});

test("a failover is one alert", () => {
  expect(texts([down(0), switched(10), up(20)])).toEqual([
    'Route "Cam" switched to "B": the previous source went silent.',
  ]);
});

test("a recovery on another source says so", () => {
  expect(texts([down(0), switched(5000), up(5000)])[1]).toBe(
    'Route "Cam" is back on air after 5.0 s. It switched to "B": the previous source went silent.',
  );
});

test("an outage too short for an alert of its own is still told", () => {
  expect(texts([down(0), up(600)])).toEqual(['Route "Cam" is back on air after 0.6 s.']);
});

test("starting, waiting for an encoder and stopping are no news", () => {
  const events = [status(0, null, "starting"), switched(9000, null), status(9000, "starting", "processing")];
  expect(play([...events, status(20_000, "processing", null)])).toEqual([]);
});

test.each([
  ["a failed bind", status(0, null, "failed")],
  ["an engine crash", status(0, "processing", "restarting")],
])("%s is an outage", (_, event) => {
  expect(play([event]).map(({ type }) => type)).toEqual(["route.down"]);
});

test("an outage is told once, and its end is told after a restart of the route too", () => {
  const events = [
    down(0),
    status(5000, "reconnecting", "failed"),
    switched(7000),
    status(9000, "failed", null),
  ];
  const restart = [status(9100, null, "starting"), status(20_000, "starting", "processing")];
  expect(play([...events, ...restart]).map(({ type }) => type)).toEqual(["route.down", "route.recovered"]);
});

test.each([500, 4000, 60_000])(
  "an hour of flapping every %i ms is at most 18 alerts, which count every change",
  (period) => {
    const events = flapping(60, period);
    const alerts = play(events);
    expect(alerts.length).toBeLessThanOrEqual(18);
    expect(alerts.reduce((sum, { changes }) => sum + changes, 0)).toBe(events.length);
    expect(alerts.at(-1).type).toBe("route.recovered");
    expect(texts(events)[4]).toContain("may be up to 5 minutes late");
  },
);

test("a flapping route that then stays down is told within a minute", () => {
  expect(play([...flapping(1, 4000), down(MINUTE)]).at(-1)).toMatchObject({
    type: "route.down",
    sentAt: 2 * MINUTE,
  });
});

test("a flapping route delays no other route's alert", () => {
  const alerts = play([...flapping(2, 4000), down(MINUTE, "other")]);
  expect(alerts.find(({ routeId }) => routeId === "other").sentAt).toBe(MINUTE + 1000);
});

test("a name stays text in Slack, and intact in the data", () => {
  const message = alertMessage(play([down(0)])[0], { route: "<!channel> & co" });
  expect(message.text).toContain("&lt;!channel&gt; &amp; co");
  expect(message.data.route_name).toBe("<!channel> & co");
});
