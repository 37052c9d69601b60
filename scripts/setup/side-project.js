import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { fail, run } from "./run.js";
import { installDependencies, requireNode, turbo } from "./workspace.js";

/** Readies a folder that has a lockfile of its own, outside the workspaces, and builds the package it tries out. */
export function prepareSideProject(folder, workspace) {
  requireNode();
  installDependencies();
  if (!turbo(["run", "build", `--filter=${workspace}`])) fail("The build failed.");

  const installed = join(folder, "node_modules", ".package-lock.json");
  const lockfile = join(folder, "package-lock.json");
  if (existsSync(installed) && statSync(installed).mtimeMs >= statSync(lockfile).mtimeMs) return;
  console.log(`Installing the npm dependencies of ${folder}.`);
  if (!run(["npm", "ci", "--ignore-scripts", "--loglevel=error"], { cwd: folder }))
    fail("The npm install failed.");
}
