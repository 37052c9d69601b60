// Makes the repository installable from git: it builds the packages, and installs them into dist/.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  symlinkSync,
  unlinkSync,
} from "node:fs";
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

const isTemporaryClone = realpathSync(".").startsWith(realpathSync(env.npm_config_cache));

// With --global, npm links its temporary clone into the place where the package is about to go.
if (isTemporaryClone && env.npm_config_global === "true") {
  const place = join(env.npm_config_global_prefix, "lib", "node_modules", env.npm_package_name);
  const isLink = lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && realpathSync(place) === realpathSync(".")) {
    unlinkSync(place);
    mkdirSync(place);
  }
}

// npm may run this twice.
if (existsSync("dist/node_modules")) process.exit(0);

if (!existsSync("node_modules")) npm("ci", "--include=dev", "--ignore-scripts");
npm("run", "build");
if (isTemporaryClone) {
  const packages = readdirSync("packages").map((name) => `./packages/${name}`);
  npm("install", "--prefix=dist", "--install-links", "--no-save", "--ignore-scripts", ...packages);
} else {
  // This is `npx patchbay-srt` or `npm link` in someone's own clone, where a copy would go stale.
  mkdirSync("dist", { recursive: true });
  symlinkSync("../node_modules", "dist/node_modules");
}
