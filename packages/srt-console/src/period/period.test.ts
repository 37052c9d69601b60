import { expect, test } from "vitest";
import { readPeriod } from "./period.ts";

const SPAN = { from: Date.UTC(2027, 2, 1, 19), to: Date.UTC(2027, 2, 1, 23) };

test.each([
  ["", null],
  ["period=6h", "6h"],
  ["period=6h&from=2027-03-01T19:00Z&to=2027-03-01T23:00Z", SPAN],
  ["from=2027-03-01T21:00+02:00&to=2027-03-01T23:00Z", SPAN],
  ["from=2027-03-01T23:00Z&to=2027-03-01T19:00Z", undefined],
  ["period=constructor", undefined],
])("the address ?%s names %j", (search, period) => {
  expect(readPeriod(new URLSearchParams(search), ["6h"])).toEqual(period);
});
