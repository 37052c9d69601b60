import { expect, onTestFinished, test, vi } from "vitest";
import { checkLibsrt, startEngine } from "../index.ts";

test("the system's libsrt tells its version", () => {
  expect(checkLibsrt()).toEqual({ ok: true, version: expect.stringMatching(/^1\.5\.\d+$/) });
});

test("a missing libsrt is reported with the command that installs it", async () => {
  vi.stubEnv("PATCHBAY_LIBSRT", "/nowhere/libsrt.so");
  onTestFinished(() => void vi.unstubAllEnvs());
  const message = /does not load .*nowhere.* Install it with: (sudo apt-get|brew) install/s;

  expect(checkLibsrt()).toEqual({ ok: false, message: expect.stringMatching(message) });
  await expect(startEngine({ logger: console })).rejects.toThrow(message);
});
