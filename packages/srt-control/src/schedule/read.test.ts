import { expect, test } from "vitest";
import { readSchedule } from "./read.ts";

const NOW = Date.parse("2030-03-01T23:30:00Z");
const read = (window, timeZone = "Europe/Berlin") =>
  readSchedule({ timeZone, windows: [window] }, undefined, NOW);

test.for([
  [
    { start: "6pm", stop: "10:30 P.M." },
    { start: "18:00", stop: "22:30", days: "daily" },
  ],
  [
    { start: "12 am", stop: "noon", days: "Weekends" },
    { start: "00:00", stop: "12:00", days: "sat,sun" },
  ],
  [
    { start: "9.05", stop: "18h30", days: "Mon to Wed & Fri" },
    { start: "09:05", stop: "18:30", days: "mon-wed,fri" },
  ],
  [
    { start: "0900", stop: "24:00", days: "fri–mon" },
    { start: "09:00", stop: "24:00", days: "mon,fri-sun" },
  ],
  [
    { start: " １８：００ ", stop: "midnight", days: "every Tues and Thursdays" },
    { start: "18:00", stop: "00:00", days: "tue,thu" },
  ],
  [
    { start: "8", stop: "9:00:30", days: "weekdays", from: "2030-4-1", until: "30th April 2030" },
    { start: "08:00", stop: "09:00:30", days: "mon-fri", from: "2030-04-01", until: "2030-04-30" },
  ],
  [
    { start: "2030-03-05T22:00:00", stop: "2am", days: "" },
    { start: "2030-03-05 22:00", stop: "2030-03-06 02:00" },
  ],
  [
    { start: "Tue, March 5, 2030 at 7 pm", stop: "5.3.2030 21:00" },
    { start: "2030-03-05 19:00", stop: "2030-03-05 21:00" },
  ],
  [
    { start: "2030-07-01T16:00:00.000Z", stop: "2030-07-01 13:00 -04:00" },
    { start: "2030-07-01 18:00", stop: "2030-07-01 19:00" },
  ],
  // It is 2 March in Berlin already.
  [
    { start: "now", stop: "tomorrow 6:00" },
    { start: "2030-03-02 00:30", stop: "2030-03-03 06:00" },
  ],
  [
    { start: "2030-10-27T00:45Z", stop: "2030-10-27T01:15Z" },
    { start: "2030-10-27 02:45+02:00", stop: "2030-10-27 02:15+01:00" },
  ],
])("%j is stored in one form, which reads as itself", ([typed, stored]) => {
  expect(read(typed).windows).toEqual([stored]);
  expect(read(stored).windows).toEqual([stored]);
});

test.for([
  [{ start: "25:00", stop: "26:00" }, 'windows.0.start "25:00" is not understood'],
  [{ start: "13pm", stop: "14:00" }, "start"],
  [{ start: "18:00Z", stop: "19:00" }, "start"],
  [{ start: "03/04/2030 18:00", stop: "19:00" }, "such as 2030-03-01 18:00"],
  [{ start: "2030-02-30 18:00", stop: "19:00" }, "is not understood"],
  [{ start: "Mon 5 March 2030 18:00", stop: "19:00" }, "is not understood"],
  [{ start: "2030-03-05", stop: "19:00" }, "is not understood"],
  [{ start: "18:00", stop: "19:00", days: "Once" }, "start needs a date"],
  [{ start: "18:00" }, "stop can't be blank"],
  [{ start: "18:00", stop: "6pm" }, "stop is the same as the start"],
  [{ start: "2030-03-05 18:00", stop: "2030-03-05 17:00" }, "stop must be after the start, 2030-03-05 18:00"],
  [{ start: "2029-03-05 18:00", stop: "19:00" }, "stop is in the past: 2029-03-05 19:00 in Europe/Berlin"],
  [{ start: "18:00", stop: "2030-03-05 19:00" }, "the start has none"],
  [{ start: "2030-03-05 18:00", stop: "19:00", days: "mon" }, "cannot repeat"],
  [{ start: "18:00", stop: "19:00", days: "daily except sun" }, "days"],
  [{ start: "18:00", stop: "19:00", until: "2030-02-01" }, "until leaves no day to come"],
  [{ start: "18:00", stop: "19:00", days: "mon", from: "2030-03-05", until: "2030-03-08" }, "no day to come"],
])("%j is refused", ([typed, message]) => expect(() => read(typed)).toThrow(message));

test("a zone is named, and never guessed", () => {
  const zoneOf = (name) => read({ start: "1", stop: "2" }, name).timeZone;
  expect([" america/new york", "utc", "Asia/Kolkata"].map(zoneOf)).toEqual([
    "America/New_York",
    "UTC",
    "Asia/Kolkata",
  ]);
  for (const name of ["BST", "EST", "+01:00", "Mars/Olympus"])
    expect(() => zoneOf(name)).toThrow("is not the name of a time zone");
  expect(() => zoneOf("London")).toThrow("Did you mean Europe/London?");
  expect(() => zoneOf("")).toThrow("schedule.time_zone can't be blank");
});

test("a window that has passed may be written back", () => {
  const stored = { timeZone: "UTC", windows: [{ start: "2029-01-01 10:00", stop: "2029-01-01 11:00" }] };
  expect(readSchedule({ windows: stored.windows }, stored, NOW)).toEqual(stored);
});
