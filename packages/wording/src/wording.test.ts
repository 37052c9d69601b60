import { expect, test } from "vitest";
import { bitrate, brief, duration, firstFew } from "./wording.ts";

test.each([
  [0, "0 ms"],
  [520, "520 ms"],
  [1540, "1.5 s"],
  [59_400, "59 s"],
  [59_600, "1 min"],
  [125_000, "2 min 5 s"],
  [3_599_700, "1 h"],
  [93_000_000, "25 h 50 min"],
])("%i ms is %s", (ms, text) => {
  expect(duration(ms)).toBe(text);
});

test("a name is cut between characters, and kept on one line", () => {
  expect([brief(" a\n\u001bb "), brief("🎥🎥🎥🎥", 3)]).toEqual(["a b", "🎥🎥…"]);
});

test("a bitrate that rounds up to a megabit is given as one", () => {
  expect([999_400, 999_600].map(bitrate)).toEqual(["999 kbit/s", "1.0 Mbit/s"]);
});

test("a long list is cut, and says how much is left out", () => {
  const lists = [firstFew(["a", "b"], 2), firstFew(["a", "b", "c"], 2), firstFew(["a"], 2, 5)];
  expect(lists).toEqual(["a, b", "a, b and 1 more", "a and 4 more"]);
});
