// Makes the repository installable from git: it builds the packages, and installs them into dist/.
import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { fail, run } from "./setup/run.js";

const { env } = process;
// npm sets this when the repository is a dependency, and not for a contributor's own install.
if (!env.npm_package_resolved) process.exit(0);

function npm(...args) {
  // npm hands its own --global and --force down to scripts.
  const command = [process.execPath, env.npm_execpath, ...args, "--global=false", "--force=false"];
  if (!run(command)) fail(`npm ${args[0]} failed.`);
}

// With --global, npm links its temporary clone into the place where the package is about to go.
if (env.npm_config_global === "true") {
  const place = join(env.npm_config_global_prefix, "lib", "node_modules", env.npm_package_name);
  const isLink = lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && realpathSync(place) === realpathSync(".")) {
    unlinkSync(place);
    mkdirSync(place);
  }
}

// npm may run this twice.
if (!existsSync("dist/node_modules")) {
  if (!existsSync("node_modules")) npm("ci", "--include=dev", "--ignore-scripts");
  npm("run", "build");
  const packages = readdirSync("packages").map((name) => `./packages/${name}`);
  npm("install", "--prefix=dist", "--install-links", "--no-save", "--ignore-scripts", ...packages);
}
