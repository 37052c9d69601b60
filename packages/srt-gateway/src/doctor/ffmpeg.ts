import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { codeOf, messageOf } from "../errors.ts";
import { type Finding, findingsOn } from "./finding.ts";

const run = promisify(execFile);

/** Builds of ffmpeg differ in these. Homebrew's `ffmpeg` has neither SRT nor drawtext. */
const PARTS = {
  libx264: { list: "-encoders", neededBy: "slates, test signals and the demo" },
  drawtext: { list: "-filters", neededBy: "test signals" },
  srt: { list: "-protocols", neededBy: "the demo" },
} as const;

type Part = keyof typeof PARTS;

const FIX =
  process.platform === "darwin"
    ? 'brew install ffmpeg-full && export PATH="$(brew --prefix ffmpeg-full)/bin:$PATH"'
    : "sudo apt-get install ffmpeg, and have it first on the PATH";

async function has(part: Part): Promise<boolean> {
  const { stdout } = await run("ffmpeg", [PARTS[part].list]);
  // The name is a line's first word, or follows its flags.
  return new RegExp(`^ +(\\S+ +)?${part}( |$)`, "m").test(stdout);
}

export async function checkFfmpeg(parts = Object.keys(PARTS) as Part[]): Promise<Finding> {
  const { ok, warn, fail } = findingsOn("ffmpeg");
  try {
    const [ffprobe, ...found] = await Promise.all([run("ffprobe", ["-version"]), ...parts.map(has)]);
    const missing = parts.filter((_, index) => !found[index]);
    if (missing.length === 0) return ok(`ffmpeg and ffprobe ${/version (\S+)/.exec(ffprobe.stdout)?.[1]}`);
    const lacks = missing.map((part) => `${part} (for ${PARTS[part].neededBy})`).join(", ");
    // The gateway's own SRT is libsrt's, so without ffmpeg's it loses nothing.
    return (missing.join() === "srt" ? warn : fail)(`this build lacks ${lacks}`, FIX);
  } catch (error) {
    const cause = codeOf(error) === "ENOENT" ? "ffmpeg or ffprobe is not on the PATH" : messageOf(error);
    return fail(
      `${cause}, so there are no probes, thumbnails or test signals, and RTMP gets only AAC audio`,
      FIX,
    );
  }
}
