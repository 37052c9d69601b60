import { statSync } from "node:fs";
import { roomIn } from "@patchbay/recordings";
import { type Finding, findingsOn } from "./finding.ts";
import { mayWriteIn, nearestExisting } from "./folders.ts";

const ELSEWHERE = "choose another folder with --recordings-dir";

/** Nothing but a recording needs the folder, so its faults are warnings. */
export async function checkRecordings(folder: string): Promise<Finding> {
  const { ok, warn } = findingsOn("Recordings");
  const nearest = nearestExisting(folder);
  if (!statSync(nearest).isDirectory()) return warn(`${nearest} is not a folder`, ELSEWHERE);
  if (!mayWriteIn(nearest)) {
    return warn(`this user cannot write to ${nearest}`, `run as its owner, or ${ELSEWHERE}`);
  }
  const { bytes } = await roomIn(nearest);
  if (bytes <= 0) return warn(`there is no room for them in ${folder}`, `free some space, or ${ELSEWHERE}`);
  return ok(`${folder} has room for ${(bytes / 1e9).toFixed(1)} GB`);
}
