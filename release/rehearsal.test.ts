import { cpSync, existsSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { temporaryFolder } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { expectWorkingGateway } from "./support/gateway.ts";
import { startRegistry } from "./support/registry.ts";
import { copyRepository, manifestOf, PACKAGES, readJson } from "./support/repository.ts";
import { sh } from "./support/shell.ts";

const WORKFLOW_ENV = { GITHUB_SERVER_URL: "https://git.example", GITHUB_REPOSITORY: "rehearsal/patchbay" };

/** Does what the release workflow does, or a maintainer's first publish, and returns what it published. */
async function release(repository, registry, { byHand = false } = {}) {
  await sh(repository, 'npm run release:version; git add --all; git commit --allow-empty -m "Version"');
  const { packages: locked } = readJson(repository, "package-lock.json");
  for (const name of PACKAGES) {
    const { version, publishConfig = {} } = manifestOf(name, repository);
    expect(locked[`packages/${name}`].version, `${name} in the lockfile`).toBe(version);
    expect(Object.keys(publishConfig).join(), `${name} must name no registry`).not.toContain("registry");
  }

  const env = { ...registry.publisherEnv, ...(!byHand && WORKFLOW_ENV) };
  expect(await sh(repository, "npm config get @patchbay:registry", { env })).toBe(registry.url);
  await sh(repository, `npm run release:publish ${byHand ? "-- rehearsal/patchbay" : ""}; git checkout .`, {
    env,
  });
  const published = (await sh(repository, "git tag --points-at HEAD")).split("\n");
  console.log(`Published to ${registry.url}\n  ${published.join("\n  ")}`);
  return published;
}

test("a release reaches a registry, installs from it, and can be followed by one of a single package", async () => {
  const [repository, registry] = [await copyRepository(), await startRegistry()];
  const tagOf = (name) => `@patchbay/${name}@${manifestOf(name, repository).version}`;
  await sh(repository, "npm ci");
  expect(existsSync(join(repository, "dist")), "only an install from git builds the root").toBe(false);

  expect(await release(repository, registry, { byHand: true })).toEqual(PACKAGES.map(tagOf).sort());

  await Promise.all(
    ["todo-stdio", "api-gateway"].map((name) => {
      const example = temporaryFolder();
      const filter = (path) => basename(path) !== "node_modules";
      cpSync(join(repository, "examples", name), example, { recursive: true, filter });
      writeFileSync(join(example, ".npmrc"), registry.scopeSetting);
      return sh(example, "npm install; npm test");
    }),
  );

  writeFileSync(
    join(repository, ".changeset/fix.md"),
    '---\n"@patchbay/srt-gateway": patch\n---\n\nA fix.\n',
  );
  expect(await release(repository, registry)).toEqual([tagOf("srt-gateway")]);

  const project = temporaryFolder();
  writeFileSync(join(project, ".npmrc"), registry.scopeSetting);
  await sh(project, "echo {} > package.json; npm install --engine-strict @patchbay/srt-gateway");
  expect(readJson(project, "node_modules/@patchbay/srt-gateway/package.json")).toMatchObject({
    version: manifestOf("srt-gateway", repository).version,
    repository: { url: "git+https://git.example/rehearsal/patchbay.git", directory: "packages/srt-gateway" },
  });
  await expectWorkingGateway(join(project, "node_modules/.bin/patchbay-srt"));
});
