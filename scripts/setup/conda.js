import { existsSync } from "node:fs";
import { join } from "node:path";
import { fail, isOnPath, ROOT, run } from "./run.js";

/** Installs a conda-forge package, such as `nodejs=24`, into .tools once, and returns the folder of its programs. */
export function fromConda(spec) {
  const prefix = join(ROOT, ".tools", spec.replace("=", "-"));
  const programs = join(prefix, "bin");
  if (existsSync(programs)) return programs;

  if (!isOnPath("micromamba")) fail(`This needs ${spec}. Install micromamba to have it fetched.`);
  console.log(`Installing ${spec} from conda-forge into .tools.`);
  const create = ["micromamba", "create", "--yes", "--quiet", "--prefix", prefix];
  if (!run([...create, "--override-channels", "--channel", "conda-forge", spec])) {
    fail(`Could not install ${spec}, as shown above.`);
  }
  return programs;
}
