import { createInterface } from "node:readline/promises";
import { ControlError, scopesFor } from "@patchbay/srt-toolkit";
import { applyRoutesFile, readRoutesFile, readVariables, storedRoutes } from "@patchbay/srt-toolkit/files";
import { ASKS } from "@patchbay/srt-toolkit/tools";
import type { ToolOutcome } from "@patchbay/tool-registry";
import { withDatabase } from "../apply/database.ts";
import { deliver, type Target } from "../apply/deliver.ts";
import { hasChanges, reportOf } from "../apply/report.ts";
import { nameOf } from "../storage/location.ts";
import { type AddressFlags, commandLineActor, type DataFlags, locationOf, pathsOf } from "./options.ts";

export interface ApplyFlags extends DataFlags, Pick<AddressFlags, "mediaBind" | "rtmpPort"> {
  dryRun?: boolean;
  check?: boolean;
  prune?: boolean;
  tag?: string;
  start?: boolean;
  secrets?: string;
  yes?: boolean;
}

const EXIT = { done: 0, error: 1, differs: 2, held: 3 };

async function confirm(question: string): Promise<void> {
  if (!process.stdin.isTTY)
    throw new ControlError("declined", `${question}\nNothing was changed. To go ahead, pass --yes.`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => "");
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new ControlError("declined", "Nothing was changed.");
}

/** Calls `apply_routes`, and again after each question that the user agrees to. */
function asking(target: Target, { yes }: ApplyFlags) {
  // A file is never a person's word, so it cannot clear a route's protection.
  const caller = { ...commandLineActor(), scopes: scopesFor("admin") };
  const agreed: string[] = [];
  const seen = { isRunning: false };
  async function call(args: object): Promise<ToolOutcome> {
    const { outcome, isRunning } = await deliver(target, { args, caller, agreed: yes ? undefined : agreed });
    seen.isRunning = isRunning;
    if (outcome.ok || outcome.error.code !== ASKS) return outcome;
    await confirm(outcome.error.message);
    agreed.push(outcome.error.message);
    return call(args);
  }
  return { call, seen };
}

async function apply(path: string, flags: ApplyFlags): Promise<number> {
  const [paths, given] = [pathsOf(flags), locationOf(flags)];
  const file = await readRoutesFile(path);
  const variables = { ...process.env, ...(flags.secrets && (await readVariables(flags.secrets))) };
  const { mediaBind, rtmpPort, check, dryRun = check, prune, start, tag } = flags;

  return withDatabase(given, { paths, dryRun }, async (storage, location) => {
    const network = { mediaBind, rtmpPort, recordingsDir: paths.recordings };
    const { call, seen } = asking({ location, storage, network }, flags);
    const stored = await storedRoutes(storage.db);
    const result = await applyRoutesFile(file, { call, variables, stored, dryRun, prune, start, tag });
    console.log(reportOf(result));
    if (!seen.isRunning) console.log(`No gateway is running on ${await nameOf(given)}.`);
    if (result.refused) throw new ControlError("protected", result.refused);
    return check && hasChanges(result) ? EXIT.differs : EXIT.done;
  });
}

/** The whole of `patchbay-srt apply`. Returns its exit code. */
export async function applyFile(path: string, flags: ApplyFlags): Promise<number> {
  try {
    return await apply(path, flags);
  } catch (error) {
    if (!(error instanceof ControlError)) throw error;
    console.error(error.message);
    return ["declined", "protected"].includes(error.code) ? EXIT.held : EXIT.error;
  }
}
