import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { HOMEBREW_PREFIXES } from "./homebrew.js";
import { ROOT } from "./run.js";

const newestIn = (folder) =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => /^(postgresql@)?\d+$/.test(name))
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
    .map((name) => join(folder, name, "bin"));

/** The folder of PostgreSQL's server programs, which neither Debian nor Homebrew puts on the PATH. */
export function findPostgres() {
  const versioned = [
    join(ROOT, ".tools/usr/lib/postgresql"),
    "/usr/lib/postgresql",
    ...HOMEBREW_PREFIXES.map((prefix) => `${prefix}/opt`),
  ];
  return [...process.env.PATH.split(delimiter), ...versioned.flatMap(newestIn)].find((folder) =>
    ["initdb", "postgres"].every((program) => existsSync(join(folder, program))),
  );
}

function dependenciesOf(name) {
  const env = { ...process.env, LC_ALL: "C" };
  const { stdout } = spawnSync("apt-cache", ["depends", name], { encoding: "utf8", env });
  return [...(stdout ?? "").matchAll(/^ {2}Depends: ([^<\s]+)$/gm)].map(([, dependency]) => dependency);
}

/** Debian's `postgresql` only names the release's server package. */
const server = () => dependenciesOf("postgresql").filter((name) => /^postgresql-\d+$/.test(name));

export const POSTGRES = {
  name: "PostgreSQL",
  isPresent: () => findPostgres() !== undefined,
  get apt() {
    return server().length > 0 ? server() : ["postgresql"];
  },
  brew: ["postgresql@17"],
  unpack: true,
  // LLVM is large, and only compiles queries, which the tests switch off.
  libraries: () =>
    server()
      .flatMap(dependenciesOf)
      .filter((name) => /^(lib(?!llvm)|tzdata)/.test(name)),
};
