import type { Command } from "commander";
import type { ApplyFlags } from "./apply-file.ts";
import { dataDirOption, mediaBindOption, rtmpPortOption } from "./options.ts";

const EXIT_CODES = `
Exit codes: 0 done, 1 error, 2 the gateway differs from the file (with --check),
3 not confirmed, or a protected route would be interrupted.
While no gateway runs, routes are checked against --media-bind and --rtmp-port.`;

export function addApplyCommand(program: Command): void {
  program
    .command("apply")
    .description("make the routes what a file says, also while on air")
    .argument("<file>", "YAML or JSON, such as export or HydraSRT writes")
    .option("--dry-run", "show the difference, and change nothing")
    .option("--check", "a dry run that exits with 2 if there is a difference")
    .option("--prune", "delete the routes and endpoints that are not in the file")
    .option("--tag <tag>", "give the file's routes this tag, and leave all others alone")
    .option("--start", "start the routes that are created")
    .option("--secrets <file>", "lines of NAME=value for the references, beside the environment")
    .option("-y, --yes", "do not ask before interrupting a stream or deleting a route")
    .addOption(dataDirOption())
    .addOption(mediaBindOption())
    .addOption(rtmpPortOption())
    .addHelpText("after", EXIT_CODES)
    .action(async (file: string, flags: ApplyFlags) => {
      process.exitCode = await (await import("./apply-file.ts")).applyFile(file, flags);
    });
}
