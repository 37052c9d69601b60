import { chmodSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@patchbay/test-support";
import { expect, onTestFinished, test, vi } from "vitest";
import { keepSecret } from "./secret-file.ts";

test("a secret is generated once, also over an empty file, and an edited one is kept and made private", () => {
  const path = join(temporaryFolder(), "secret");
  writeFileSync(path, "");
  expect(keepSecret(path, () => "first")).toEqual({ secret: "first", isNew: true });
  expect(keepSecret(path, () => "second")).toEqual({ secret: "first", isNew: false });

  writeFileSync(path, "my own\r\n");
  chmodSync(path, 0o644);
  expect(keepSecret(path, () => "third").secret).toBe("my own");
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test("another user's file is trusted only in a folder that not everyone can write to", () => {
  const folder = temporaryFolder();
  const path = join(folder, "secret");
  writeFileSync(path, "theirs");
  const getuid = vi.spyOn(process, "getuid").mockReturnValue(statSync(path).uid + 1);
  onTestFinished(() => getuid.mockRestore());

  expect(keepSecret(path, () => "ours").secret).toBe("theirs");
  chmodSync(folder, 0o1777);
  expect(() => keepSecret(path, () => "ours")).toThrow("belongs to another user");
});
