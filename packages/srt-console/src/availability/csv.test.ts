import { expect, test } from "vitest";
import { toCsv } from "./csv.ts";

test.each([
  ["Zürich 東京", '"Zürich 東京"'],
  ['The "main", one', '"The ""main"", one"'],
  ["Cam 1 - left", '"Cam 1 - left"'],
  ["=1+1", `"'=1+1"`],
  ["+44 feed", `"'+44 feed"`],
  ["-1", `"'-1"`],
  ["@home", `"'@home"`],
  [" =1", `"' =1"`],
  ["＝1", `"'＝1"`],
  ["a;=1;b", `"a;'=1;b"`],
  ["a\n=1", `"a\n'=1"`],
  [99.5, "99.5"],
  [null, ""],
])("%j is written as %s", (cell, written) => {
  expect(toCsv([[cell, 0]])).toBe(`\uFEFF${written},0\r\n`);
});
