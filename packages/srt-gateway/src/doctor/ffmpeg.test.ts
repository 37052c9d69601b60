import { ffmpegWith } from "@patchbay/test-support";
import { expect, onTestFinished, test, vi } from "vitest";
import { checkFfmpeg } from "./ffmpeg.ts";

test.for([
  [["srt"], "warn", "this build lacks srt (for the demo)"],
  [["srt", "drawtext"], "FAIL", "this build lacks drawtext (for test signals), srt (for the demo)"],
])("an ffmpeg without %j is a %s", async ([without, level, detail]) => {
  vi.stubEnv("PATH", ffmpegWith({ without }));
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await checkFfmpeg()).toMatchObject({
    level,
    detail,
    fix: expect.stringContaining("install ffmpeg"),
  });
});
