import { cpSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { fail, ROOT } from "../../scripts/setup/run.js";
import { prepareSideProject } from "../../scripts/setup/side-project.js";

// They are loaded late, since they import what the set-up installs.
const RUNS = {
  start: async () => (await import("./start-up.js")).measureStartUp(),
  cpu: async () => (await import("./cpu.js")).measureCpu(),
  memory: async () => (await import("./memory.js")).measureMemory(),
};
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(RUNS);
if (!chosen.every((name) => name in RUNS)) fail(`The runs are: ${Object.keys(RUNS).join(", ")}.`);

prepareSideProject(import.meta.dirname, "@patchbay/tool-registry-mcp");
// As after a real install, the packages and the tools then share one copy of the SDK and of Zod.
for (const name of ["tool-registry", "tool-registry-mcp"]) {
  const copy = join(import.meta.dirname, "node_modules/@patchbay", name);
  rmSync(copy, { recursive: true, force: true });
  const filter = (path) => basename(path) !== "node_modules";
  cpSync(join(ROOT, "packages", name), copy, { recursive: true, filter });
}
for (const name of chosen) await RUNS[name]();
