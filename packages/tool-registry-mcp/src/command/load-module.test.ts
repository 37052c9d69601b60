import { moduleFile } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { loadModule } from "./load-module.ts";

test("a missing file is named", async () => {
  await expect(loadModule("no-such-tools.js")).rejects.toThrow(/There is no file .*no-such-tools\.js/);
});

test("a module with nothing to serve is told what to export", async () => {
  await expect(loadModule(moduleFile("export const tools = [];"))).rejects.toThrow(
    "must be an array of tools",
  );
});

test("a module with a syntax error is named", async () => {
  const path = moduleFile('JSON.parse("{");');
  await expect(loadModule(path)).rejects.toThrow(`Cannot load ${path}: `);
});
