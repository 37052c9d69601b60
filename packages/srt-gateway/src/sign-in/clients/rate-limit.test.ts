import { expect, test } from "vitest";
import { rateLimit } from "./rate-limit.ts";

test("an address waits out its own minute, and no flood of addresses holds up another", () => {
  const wait = rateLimit(2);
  expect([wait("a", 0), wait("a", 1), wait("a", 20_000), wait("b", 20_000)]).toEqual([0, 0, 40, 0]);
  expect([wait("a", 59_999), wait("a", 60_000)]).toEqual([1, 0]);
  for (let n = 0; n < 12_000; n++) wait(`flood ${n}`, 61_000);
  expect([1, 2, 3].map(() => wait("newcomer", 61_000))).toEqual([0, 0, 60]);
});
