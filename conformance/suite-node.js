import { existsSync } from "node:fs";
import { join } from "node:path";
import { fail, isOnPath, ROOT, run } from "../scripts/setup/run.js";

const NEEDED_MAJOR = 22;
const PREFIX = join(ROOT, ".tools", `node${NEEDED_MAJOR}`);

/** A Node that can run the suite. The server under test stays on the Node that runs this script. */
export function suiteNode() {
  if (Number.parseInt(process.versions.node, 10) >= NEEDED_MAJOR) return process.execPath;
  const node = join(PREFIX, "bin", "node");
  if (existsSync(node)) return node;

  const problem = `The conformance suite needs Node ${NEEDED_MAJOR} or later, and this is ${process.version}.`;
  if (!isOnPath("micromamba"))
    fail(`${problem} Run this on a newer Node, or install micromamba to have one fetched.`);
  console.log(`Installing Node ${NEEDED_MAJOR} from conda-forge into .tools.`);
  const channel = ["--override-channels", "--channel", "conda-forge"];
  if (
    !run([
      "micromamba",
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      PREFIX,
      ...channel,
      `nodejs=${NEEDED_MAJOR}`,
    ])
  ) {
    fail(`${problem} Installing one failed, as shown above. Run this on a newer Node.`);
  }
  return node;
}
