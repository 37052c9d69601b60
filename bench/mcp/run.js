import { prepareSideProject } from "../../scripts/setup/side-project.js";

// `npm run bench:mcp -- cpu` or `-- memory` runs one half.
const [only] = process.argv.slice(2);

prepareSideProject(import.meta.dirname, "@patchbay/tool-registry-mcp");
if (only !== "memory") await (await import("./cpu.js")).measureCpu();
if (only !== "cpu") await (await import("./memory.js")).measureMemory();
