import { GATEWAY_PROGRAMS } from "./setup/programs.js";
import { installPrograms } from "./setup/system-packages.js";
import { build, installDependencies, requireNode } from "./setup/workspace.js";

requireNode();
installPrograms(GATEWAY_PROGRAMS);
installDependencies();
build();

// npm moved to the repository's root; relative paths in the arguments mean the user's folder.
process.chdir(process.env.INIT_CWD ?? ".");
// The gateway runs in this process, so that signals reach it directly.
process.argv.splice(2, 0, "serve");
await import("../packages/srt-gateway/dist/cli.js");
