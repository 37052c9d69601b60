import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { codeBlock, temporaryFolder } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { ROOT } from "../../scripts/setup/run.js";
import { manifestOf, readJson } from "../support/repository.ts";
import { sh } from "../support/shell.ts";

/** Follows the README, which ends by running the example's own test, and returns the copy. */
async function copyOut(name) {
  const copy = join(temporaryFolder(), name);
  const steps = codeBlock(pathToFileURL(join(ROOT, "examples", name, "README.md")), "sh", "Copy it out");
  expect(await sh(ROOT, steps.replace(/~\/\w+/g, '"$1"'), { args: [copy] })).toMatch(/Tests.*\d+ passed/);
  return copy;
}

test.for(readdirSync(join(ROOT, "examples")))("%s works when copied out alone", async (name) => {
  const copy = await copyOut(name);
  await sh(copy, "npm run typecheck");
  for (const [path, { resolved }] of Object.entries(readJson(copy, "package-lock.json").packages)) {
    if (/@patchbay\/[^/]+$/.test(path)) expect(resolved, path).toMatch(/^file:/);
  }
});

test("the guard and the token routes work at both ends of hono's peer range", async () => {
  const range = manifestOf("http-guard").peerDependencies.hono;
  expect(manifestOf("tokens").peerDependencies.hono).toBe(range);
  const [, oldest, newest] = /^\^([\d.]+) .*\^(\d+)$/.exec(range);

  const copy = await copyOut("team-http");
  for (const version of [oldest, newest]) {
    await sh(copy, 'npm install --save-exact "hono@$1"; npm run typecheck; npm test', { args: [version] });
    const inUse = JSON.parse(await sh(copy, "npm query '#hono'"));
    const ofTheApp = inUse.find(({ location }) => location === "node_modules/hono");
    expect(ofTheApp.version).toMatch(new RegExp(`^${version}\\b`));
    expect(ofTheApp.from).toEqual(
      expect.arrayContaining(["node_modules/@patchbay/http-guard", "node_modules/@patchbay/tokens"]),
    );
  }
});
