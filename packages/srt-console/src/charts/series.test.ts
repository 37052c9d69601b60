import { expect, test } from "vitest";
import { bitrateLines, INPUT, timeTicks } from "./series.ts";

test("bytes become bits, and silence is not taken for a missing value", () => {
  const timestamp = "2026-01-01T00:00:00.000000Z";
  const x = Date.parse(timestamp);
  const lines = bitrateLines({
    points: [{ timestamp, source: 1000, destinations: { idle: 0, gone: undefined } }],
  });
  expect(Object.fromEntries(lines)).toEqual({
    [INPUT]: [{ x, y: 8000 }],
    idle: [{ x, y: 0 }],
    gone: [{ x, y: null }],
  });
});

test("ticks fall on round times of the local clock", () => {
  const at = (hour, minute) => new Date(2026, 0, 1, hour, minute).getTime();
  expect(timeTicks(at(9, 7), at(9, 37))).toEqual([at(9, 10), at(9, 20), at(9, 30)]);
  expect(timeTicks(at(3, 20), at(9, 20))).toEqual([at(4, 0), at(6, 0), at(8, 0)]);
});
