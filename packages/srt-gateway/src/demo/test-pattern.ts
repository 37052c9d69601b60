import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "@patchbay/srt-toolkit";

const RETRY_MS = 1000;
const POLL_MS = 100;
const MOST_FAILURES = 3;
const DEADLINE_MS = 30_000;
const FFMPEG_ARGS = `-nostdin -v error -re -f lavfi -i testsrc2=size=640x360:rate=25
  -re -f lavfi -i sine=frequency=440,volume=0.2
  -c:v libx264 -preset ultrafast -tune zerolatency -g 25 -b:v 1M -c:a aac -f mpegts`.split(/\s+/);

/**
 * Plays an encoder that redials, so the picture returns when the route does. ffmpeg exits as soon as its
 * connection breaks, which is why it outlives no gateway. Resolves once the pattern is on air, with the way to
 * stop it.
 */
export async function sendTestPattern(
  url: string,
  isOnAir: () => boolean,
  logger: Logger,
): Promise<() => Promise<void>> {
  const stopping = new AbortController();
  let failures = 0;
  let lastProblem = "";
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
      failures += 1;
      lastProblem = problem;
      await sleep(RETRY_MS, undefined, { signal }).catch(() => {});
      if (!signal.aborted) logger.info({ problem }, "The demo's encoder dials again");
    }
  }

  const running = run();
  const stop = () => {
    stopping.abort();
    return running;
  };
  const deadline = Date.now() + DEADLINE_MS;
  while (!isOnAir()) {
    if (failures >= MOST_FAILURES || Date.now() > deadline) {
      const said = lastProblem && ` ffmpeg said: ${lastProblem}`;
      await stop();
      throw new Error(`The demo's test pattern did not get on air.${said}`);
    }
    await sleep(POLL_MS);
  }
  return stop;
}
