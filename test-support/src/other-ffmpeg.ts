import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { temporaryFolder } from "./folders.ts";

/** A PATH whose ffmpeg is the real one, but lists no part named in `without`, or fails to encode with a message. */
export function ffmpegWith({ without = [], encodingFails }: { without?: string[]; encodingFails?: string }) {
  const folder = temporaryFolder();
  const lines = [
    "#!/bin/sh",
    `PATH='${process.env.PATH}'`,
    encodingFails ? `case "$*" in *lavfi*) echo '${encodingFails}' >&2; exit 1;; esac` : "",
    without.length > 0 ? `ffmpeg "$@" | grep -v -w -E '${without.join("|")}'` : 'exec ffmpeg "$@"',
  ];
  writeFileSync(join(folder, "ffmpeg"), lines.join("\n"), { mode: 0o755 });
  return [folder, process.env.PATH].join(delimiter);
}
