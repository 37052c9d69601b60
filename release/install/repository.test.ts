import { readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { expectWorkingGateway } from "../support/gateway.ts";
import { copyRepository } from "../support/repository.ts";
import { sh, USER_ENV, WITH_BUILD_CACHE } from "../support/shell.ts";

test.for([
  ["into a project", 'echo {} > package.json; npm install "git+file://$1"', "node_modules/.bin", USER_ENV],
  ["globally", 'npm install --global --prefix "$PWD" "git+file://$1"', "bin", WITH_BUILD_CACHE],
])("the repository installs from git %s", async ([, script, bin, env]) => {
  const [repository, folder] = [await copyRepository(), temporaryFolder()];
  await sh(folder, script, { args: [repository], env });
  rmSync(repository, { recursive: true });
  await expectWorkingGateway(join(folder, bin, "patchbay-srt"));
});

test("the Dockerfile's build stage, replayed without Docker, gives a working gateway", async () => {
  const [repository, app, image] = [await copyRepository(), temporaryFolder(), temporaryFolder()];
  const read = (file) => readFileSync(join(repository, file), "utf8");
  const context = read(".dockerignore").match(/(?<=^!).+/gm);
  await sh(repository, `tar -cf - ${context.join(" ")} | tar -xf - -C "$1"`, { args: [app] });

  const [, buildStage, lastStage] = read("deploy/Dockerfile").split(/^FROM /m);
  for (const [, command] of buildStage.matchAll(/^RUN (.+)/gm)) await sh(app, command);
  for (const [, from, to] of lastStage.matchAll(/^COPY --from=build \/app\/(\S+) \/app\/(\S+)/gm)) {
    renameSync(join(app, from), join(image, to));
  }
  expect(readdirSync(join(image, "node_modules"))).not.toContain("vitest");
  await expectWorkingGateway(join(image, "node_modules/.bin/patchbay-srt"));
});
