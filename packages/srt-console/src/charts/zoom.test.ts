import { expect, test } from "vitest";
import { bounded, partFor } from "./zoom.ts";

const NOW = 100 * 86_400_000;

test("a zoom stops at a minute, at 30 days and at the present", () => {
  expect(bounded({ from: 99_000, to: 101_000 }, NOW)).toEqual({ from: 70_000, to: 130_000 });
  expect(bounded({ from: NOW - 60_000, to: NOW + 60_000 }, NOW)).toEqual({ from: NOW - 120_000, to: NOW });
  expect(bounded({ from: 0, to: 2 * NOW }, NOW)).toEqual({ from: 0.7 * NOW, to: NOW });
});

test("a drag ends at the chart's edge, fingers that close zoom out, and those that cross do nothing", () => {
  const parts = (...strokes) => partFor(strokes.map(([start, end]) => ({ start, end })));
  expect(parts([0.5, -0.2])).toEqual([0, 0.5]);
  expect(parts([0, 0.25], [1, 0.75])).toEqual([-0.5, 1.5]);
  expect(parts([0.2, 0.8], [0.8, 0.2])).toBeUndefined();
});
