import { expect, onTestFinished, test, vi } from "vitest";
import { checkLibsrt, startEngine } from "../index.ts";

test("the system's libsrt tells its version", () => {
  expect(checkLibsrt()).toEqual({ ok: true, version: expect.stringMatching(/^1\.5\.\d+$/) });
});

test("a PATCHBAY_LIBSRT that does not load is named as the cause", async () => {
  vi.stubEnv("PATCHBAY_LIBSRT", "/nowhere/libsrt.so");
  onTestFinished(() => void vi.unstubAllEnvs());
  const message = /does not load .*nowhere.* Set PATCHBAY_LIBSRT/s;

  expect(checkLibsrt()).toEqual({ ok: false, message: expect.stringMatching(message) });
  await expect(startEngine({ logger: console })).rejects.toThrow(message);
});
