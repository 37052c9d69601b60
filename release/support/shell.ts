import { delimiter, join } from "node:path";
import { startProgram } from "@patchbay/test-support";
import { ROOT } from "../../scripts/setup/run.js";

const SET_BY_THIS_RUN = /^(npm_(?!config_)|VITEST|NODE_ENV$|NODE_OPTIONS$|INIT_CWD$)/;

/** A user's environment, in which nothing of this checkout can be found. */
export const USER_ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !SET_BY_THIS_RUN.test(name))),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.endsWith("node_modules/.bin"))
    .join(delimiter),
};

/** Takes a build from this checkout's cache if its sources are the same. Other tests build from nothing. */
export const WITH_BUILD_CACHE = { ...USER_ENV, TURBO_CACHE_DIR: join(ROOT, ".turbo/cache") };

/** Runs a script to its end and returns its output, or throws with all that it printed. `args` become "$@". */
export async function sh(cwd, script, { args = [], env = USER_ENV } = {}) {
  const shell = startProgram("bash", ["-ec", script, "bash", ...args], { cwd, env });
  shell.process.stdin.end();
  if ((await shell.exited) !== 0) throw new Error(`Failed: ${script}\n${shell.stdout()}${shell.stderr()}`);
  return shell.stdout().toString().trim();
}
