import { join } from "node:path";
import { GATEWAY_PROGRAMS } from "../scripts/setup/programs.js";
import { ROOT, run } from "../scripts/setup/run.js";
import { prepareSideProject } from "../scripts/setup/side-project.js";
import { installPrograms } from "../scripts/setup/system-packages.js";

installPrograms(GATEWAY_PROGRAMS);
prepareSideProject(import.meta.dirname, "./packages/*");

const vitest = join(ROOT, "node_modules", ".bin", "vitest");
process.exitCode = run([vitest, "run", "--root", import.meta.dirname, ...process.argv.slice(2)]) ? 0 : 1;
