import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter } from "node:path";
import { HOMEBREW_PREFIXES } from "./homebrew.js";
import { isOnPath } from "./run.js";

const PARTS = { libx264: "-encoders", drawtext: "-filters", srt: "-protocols" };

function missingParts() {
  const listOf = (part) => spawnSync("ffmpeg", [PARTS[part]], { encoding: "utf8" }).stdout ?? "";
  return Object.keys(PARTS).filter((part) => !listOf(part).split(/\s+/).includes(part));
}

/** Homebrew's `ffmpeg` has neither SRT nor drawtext, and it puts `ffmpeg-full` on no PATH. */
function useHomebrewsFullBuild() {
  const folder = HOMEBREW_PREFIXES.map((prefix) => `${prefix}/opt/ffmpeg-full/bin`).find(existsSync);
  if (!folder) return false;
  process.env.PATH = [folder, process.env.PATH].join(delimiter);
  console.log(`Using ffmpeg-full. For an ffplay with SRT in another terminal: export PATH="${folder}:$PATH"`);
  return true;
}

function isPresent() {
  const missing = missingParts();
  if (missing.length === 0 || useHomebrewsFullBuild()) return true;
  if (!isOnPath("ffmpeg") || (isOnPath("brew") && !isOnPath("apt-get"))) return false;
  // Whatever apt installed would come after this one on the PATH. Routes need no ffmpeg, so the gateway may start.
  console.log(
    `The first ffmpeg on the PATH lacks ${missing.join(", ")}. The tests need a full build, such as Debian's, and patchbay-srt doctor says what else does.`,
  );
  return true;
}

export const FFMPEG = { name: "ffmpeg", isPresent, apt: ["ffmpeg"], brew: ["ffmpeg-full"] };
