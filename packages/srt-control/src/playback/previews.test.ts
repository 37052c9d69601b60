import { PassThrough } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { Previews } from "./previews.ts";

test("a route is tapped once for all its viewers, only while they ask, and eight at most", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const taps = [];
  const previews = new Previews({ tap: () => taps[taps.push(new PassThrough()) - 1] });
  onTestFinished(() => previews.stop());
  const open = () => taps.filter(({ destroyed }) => !destroyed).length;

  const packager = await previews.watch("a");
  for (const routeId of "bcdefgh") await previews.watch(routeId);
  await expect(previews.watch("i")).rejects.toThrow("Close one of them");
  vi.advanceTimersByTime(10_000);
  expect([(await previews.watch("a")) === packager, open()]).toEqual([true, 8]);
  vi.advanceTimersByTime(10_000);
  expect(open()).toBe(1);
  vi.advanceTimersByTime(10_000);
  expect(open()).toBe(0);
  expect(await previews.watch("a")).not.toBe(packager);
});
