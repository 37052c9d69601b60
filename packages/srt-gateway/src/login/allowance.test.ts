import { HOUR } from "@patchbay/wording";
import { expect, onTestFinished, test, vi } from "vitest";
import { writeAllowance } from "./allowance.ts";

test("a user's loop is stopped for the hour, and stops nobody else", () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const mayWrite = writeAllowance();
  const allowed = (user) => Array.from({ length: 1000 }, () => mayWrite(user)).filter(Boolean).length;

  expect(allowed({ id: "a", role: "read" })).toBe(600);
  expect(allowed({ id: "b", role: "operate" })).toBe(600);
  expect(allowed({ id: "c", role: "admin" })).toBe(1000);
  vi.advanceTimersByTime(HOUR);
  expect(allowed({ id: "a", role: "read" })).toBe(600);
});
