import { HOUR } from "@patchbay/wording";
import { expect, onTestFinished, test, vi } from "vitest";
import { Refusals } from "./refusals.ts";

function recording() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const rows = [];
  const refusals = new Refusals(async (row) => void rows.push(row));
  const note = (id, refused = "scope") =>
    refusals.note({
      actor: { id, name: id, kind: "token" },
      action: "stop_route",
      refused,
      reason: "No. ".repeat(500),
    });
  return { rows, note };
}

test("one caller's flood is counted, and hides neither another caller nor another cause", async () => {
  const { rows, note } = recording();
  for (let call = 0; call < 5000; call++) await note("loop");
  await note("loop", "protected");
  await note("other");
  expect(rows).toHaveLength(22);

  await vi.advanceTimersByTimeAsync(HOUR);
  expect(rows.slice(22)).toMatchObject([
    { actor: { id: "loop" }, details: { refused: "scope", count: 4980 } },
  ]);
  await note("loop");
  expect(rows).toHaveLength(24);
});

test("a flood from any number of callers takes 111 short rows an hour, and every call is in the count", async () => {
  const { rows, note } = recording();
  for (let call = 0; call < 9000; call++) await note(`token ${call % 3000}`);
  await vi.advanceTimersByTimeAsync(HOUR);

  expect(rows).toHaveLength(111);
  expect(rows.reduce((sum, { details }) => sum + (details.count ?? 1), 0)).toBe(9000);
  expect(Math.max(...rows.map(({ details }) => JSON.stringify(details).length))).toBeLessThan(400);
});
