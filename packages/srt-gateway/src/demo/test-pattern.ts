import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "@patchbay/srt-toolkit";

const RETRY_MS = 1000;
const FFMPEG_ARGS = `-nostdin -v error -re -f lavfi -i testsrc2=size=640x360:rate=25
  -re -f lavfi -i sine=frequency=440,volume=0.2
  -c:v libx264 -preset ultrafast -tune zerolatency -g 25 -b:v 1M -c:a aac -f mpegts`.split(/\s+/);

/**
 * Plays an encoder that redials, so the picture returns when the route does. ffmpeg exits as soon as its
 * connection breaks, which is why it outlives no gateway. Returns the way to stop it.
 */
export function sendTestPattern(url: string, logger: Logger): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;

  async function run(): Promise<void> {
    while (!signal.aborted) {
      const ffmpeg = spawn("ffmpeg", [...FFMPEG_ARGS, url], {
        stdio: ["ignore", "ignore", "pipe"],
        signal,
        killSignal: "SIGKILL",
      });
      let problem = "";
      ffmpeg.stderr.on("data", (text) => {
        problem ||= String(text).trim();
      });
      ffmpeg.on("error", (error) => {
        problem = error.message;
      });
      await new Promise((resolve) => ffmpeg.on("close", resolve));
      await sleep(RETRY_MS, undefined, { signal }).catch(() => {});
      if (!signal.aborted) logger.info({ problem }, "The demo's encoder dials again");
    }
  }

  const running = run();
  return () => {
    stopping.abort();
    return running;
  };
}
