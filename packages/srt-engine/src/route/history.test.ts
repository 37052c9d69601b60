import { numberedChunk } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { History } from "./history.ts";

test("it keeps at least the wanted time, and not much more", () => {
  const history = new History();
  history.keep(1000);
  for (let number = 0; number < 20_000; number++) history.append(numberedChunk(number), number);

  expect(history.slice(19_000 * 1316, 19_001 * 1316)).toEqual(numberedChunk(19_000));
  expect(history.chunkAt(19_000 * 1316 + 5)).toEqual({ end: 19_001 * 1316, time: 19_000 });
  expect(history.chunksAfter(19_000 * 1316)).toBe(1000);
  expect(history.chunksAfter(history.start)).toBeLessThan(4000);
});

test.for([
  [1316, 120_000],
  [1, 600_000],
])("a flood of %i-byte chunks stays within the bounds", ([size, count]) => {
  const history = new History();
  history.keep(1000);
  const chunk = Buffer.alloc(size, 1);
  for (let index = 0; index < count; index++) history.append(chunk, 0);

  expect(history.end).toBe(size * count);
  expect(history.end - history.start).toBeLessThanOrEqual(64 << 20);
  expect(history.chunksAfter(history.start)).toBeLessThanOrEqual(1 << 18);
});
