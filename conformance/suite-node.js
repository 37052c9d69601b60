import { join } from "node:path";
import { fromConda } from "../scripts/setup/conda.js";

const NEEDED_MAJOR = 22;

/** A Node that can run the suite. The server under test stays on the Node that runs this script. */
export function suiteNode() {
  if (Number.parseInt(process.versions.node, 10) >= NEEDED_MAJOR) return process.execPath;
  return join(fromConda("nodejs=24"), "node");
}
