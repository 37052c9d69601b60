import { expect, test } from "vitest";
import { instantsOf, plain } from "./calendar.ts";
import { periods } from "./periods.ts";

/** The first periods after a time, in UTC, as `03-31T01:30 03-31T02:00`. */
function first(count, timeZone, after, ...windows) {
  const short = (at) => (Number.isFinite(at) ? new Date(at).toISOString().slice(5, 16) : "on");
  const all = periods({ timeZone, windows }, Date.parse(after), Date.parse(after));
  return Array.from({ length: count }, () => all.next().value).flatMap((one) =>
    one ? `${short(one.from)} ${short(one.to)}` : [],
  );
}
const daily = (start, stop, more?) => ({ start, stop, days: "daily", ...more });

test("a window keeps to the wall clock when summer time begins, and a skipped time is an hour later", () => {
  const berlin = (count, ...windows) => first(count, "Europe/Berlin", "2030-03-30T12:00Z", ...windows);
  expect(berlin(2, daily("18:00", "19:00"))).toEqual(["03-30T17:00 03-30T18:00", "03-31T16:00 03-31T17:00"]);
  expect(berlin(1, daily("22:00", "06:00"))).toEqual(["03-30T21:00 03-31T04:00"]);
  expect(berlin(2, daily("02:30", "04:00"))).toEqual(["03-31T01:30 03-31T02:00", "04-01T00:30 04-01T02:00"]);
  expect(berlin(1, daily("01:00", "02:30"))).toEqual(["03-31T00:00 03-31T01:30"]);
  expect(berlin(1, daily("02:30", "03:15"))).toEqual(["03-31T01:30 03-31T02:15"]);
});

test("when summer time ends, a start is the first of its two times and a stop the second", () => {
  const newYork = (...windows) => first(2, "America/New_York", "2030-11-02T12:00Z", ...windows);
  expect(newYork(daily("01:15", "01:45"))).toEqual(["11-03T05:15 11-03T06:45", "11-04T06:15 11-04T06:45"]);
  expect(newYork(daily("00:00", "01:30"), daily("01:30", "03:00"))[0]).toBe("11-03T04:00 11-03T08:00");
  expect(newYork({ start: "2030-11-03 01:15-05:00", stop: "2030-11-03 01:45" })).toEqual([
    "11-03T06:15 11-03T06:45",
  ]);
});

test("a window belongs to the day on which it starts, in its own zone, from its first date to its last", () => {
  const late = { start: "23:00", stop: "01:00", days: "fri", from: "2030-03-02", until: "2030-03-15" };
  expect(first(3, "Pacific/Auckland", "2030-01-01T00:00Z", late)).toEqual([
    "03-08T10:00 03-08T12:00",
    "03-15T10:00 03-15T12:00",
  ]);
  expect(first(1, "Pacific/Auckland", "2030-03-15T11:30Z", late)).toEqual(["03-15T10:00 03-15T12:00"]);
});

test("windows that touch or overlap are one, which may have no end", () => {
  const utc = (...windows) => first(2, "UTC", "2030-03-01T00:00Z", ...windows);
  const once = { start: "2030-03-01 11:30", stop: "2030-03-02 09:00" };
  expect(utc(daily("10:00", "12:00"), once, daily("09:00", "10:00"))).toEqual([
    "03-01T09:00 03-02T12:00",
    "03-03T09:00 03-03T12:00",
  ]);
  expect(utc(daily("00:00", "24:00", { days: "sat,sun" }))[0]).toBe("03-02T00:00 03-04T00:00");
  expect(utc(daily("00:00", "24:00"))).toEqual(["03-01T00:00 on"]);
});

test.each([
  ["Pacific/Auckland", "2030-04-05"],
  ["America/Santiago", "2030-09-06"],
  ["Australia/Lord_Howe", "2030-10-04"],
  ["America/Adak", "2030-11-01"],
])("every hour around a change of the clocks in %s is where the calendar puts it", (zone, date) => {
  for (let hours = 0; hours < 4 * 24; hours++) {
    const time = plain(date).plus({ hours });
    const readings = time.setZone(zone, { keepLocalTime: true }).getPossibleOffsets();
    expect(instantsOf(time.toFormat("yyyy-MM-dd HH:mm"), zone)).toEqual(readings.map(Number).sort());
  }
});
