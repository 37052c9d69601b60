import { delimiter } from "node:path";
import { startProgram } from "@patchbay/test-support";

const SET_BY_THIS_RUN = /^(npm_(?!config_)|VITEST|NODE_ENV$|NODE_OPTIONS$|INIT_CWD$)/;

/** A user's environment, in which nothing of this checkout can be found. */
export const USER_ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !SET_BY_THIS_RUN.test(name))),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.endsWith("node_modules/.bin"))
    .join(delimiter),
};

/** Runs a script to its end and returns its output, or throws with all that it printed. `args` become "$@". */
export async function sh(cwd, script, { args = [], env = USER_ENV } = {}) {
  const shell = startProgram("bash", ["-ec", script, "bash", ...args], { cwd, env });
  shell.process.stdin.end();
  if ((await shell.exited) !== 0) throw new Error(`Failed: ${script}\n${shell.stdout()}${shell.stderr()}`);
  return shell.stdout().toString().trim();
}
