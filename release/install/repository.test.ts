import { readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@patchbay/test-support";
import { test } from "vitest";
import { expectWorkingGateway } from "../support/gateway.ts";
import { copyRepository } from "../support/repository.ts";
import { sh } from "../support/shell.ts";

test.for([
  ["into a project", 'echo {} > package.json; npm install "git+file://$1"', "node_modules/.bin"],
  ["globally", 'npm install --global --prefix "$PWD" "git+file://$1"', "bin"],
])("the repository installs from git %s", async ([, script, bin]) => {
  const [repository, folder] = [await copyRepository(), temporaryFolder()];
  await sh(folder, script, { args: [repository] });
  rmSync(repository, { recursive: true });
  await expectWorkingGateway(join(folder, bin, "patchbay-srt"));
});

test("the Dockerfile's build stage, replayed without Docker, gives a working gateway", async () => {
  const [app, image] = [await copyRepository(), temporaryFolder()];
  const [, buildStage, lastStage] = readFileSync(join(app, "deploy/Dockerfile"), "utf8").split(/^FROM /m);
  for (const [, command] of buildStage.matchAll(/^RUN (.+)/gm)) await sh(app, command);
  for (const [, from, to] of lastStage.matchAll(/^COPY --from=build \/app\/(\S+) \/app\/(\S+)/gm)) {
    renameSync(join(app, from), join(image, to));
  }
  await expectWorkingGateway(join(image, "node_modules/.bin/patchbay-srt"));
});
