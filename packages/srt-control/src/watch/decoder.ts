import { spawn } from "node:child_process";
import { setPriority } from "node:os";
import type { Readable, Writable } from "node:stream";
import { FROM_STDIN } from "../media/ffmpeg.ts";
import type { Judge } from "./judge.ts";
import { PICTURE } from "./pictures.ts";
import { Sieve, type Tracks } from "./sieve.ts";

/** The mean pause after a picture. It varies, or a looped clip could be caught at the same frame each time. */
const REST_MS = 1000;
/** A decoder that is further behind loses what comes, and holds up nothing. */
const MOST_WAITING_BYTES = 4 << 20;
/** Air comes first. */
const NICENESS = 5;
const FIRST_AUDIO_FD = 3;
const { width, height } = PICTURE;

export interface Job {
  tracks: Tracks;
  mode: keyof typeof MODES;
}

const MODES = {
  /** It goes on, and decodes only keyframes. */
  stream: { input: " -skip_frame:v nokey", filter: "", output: "" },
  /** It ends with its first whole picture. */
  still: { input: "", filter: "", output: " -frames:v 1" },
  /** It ends with two pictures that are a few frames apart. */
  pair: { input: "", filter: "framestep=12,", output: " -frames:v 2" },
};

function argumentsFor({ tracks: { video, audio }, mode }: Job): string[] {
  const { filter, output } = MODES[mode];
  // ffmpeg 9 refuses an option that no stream takes.
  const decoding = video === undefined ? "" : MODES[mode].input;
  // With a larger probe it would wait for the tables of programs that the sieve leaves out.
  const input = `-v error -probesize 32768 -threads 1 -filter_threads 1${decoding}`;
  // Single pixels and no average of them, which would take out the noise that shows a camera to be live.
  const picture = `-map i:${video} -fps_mode passthrough -vf ${filter}scale=${width}:${height}:flags=neighbor,format=gray -threads 1${output} -f rawvideo pipe:1`;
  const sound = audio.map(
    (pid, index) => `-map i:${pid} -ar 8000 -flush_packets 0 -f s16le pipe:${FIRST_AUDIO_FD + index}`,
  );
  return [input, ...FROM_STDIN, ...(video === undefined ? [] : [picture]), ...sound].join(" ").split(" ");
}

/** Calls `take` for each whole block of a stream. */
function inBlocks(stream: Readable, bytes: number, take: (block: Uint8Array) => void): void {
  stream.on("error", () => {});
  stream.on("readable", () => {
    for (let block = stream.read(bytes); block !== null; block = stream.read(bytes))
      if (block.length === bytes) take(new Uint8Array(block));
  });
}

export interface Decoder {
  /** Resolves once the program has gone, with the reason if it never ran. */
  ended: Promise<string | undefined>;
  stop(): void;
}

/** Has one ffmpeg decode a stream's sound and about one picture a second at most, for a judge. */
export function startDecoder(tap: Readable, job: Job, judge: Judge): Decoder {
  const { tracks } = job;
  const child = spawn("ffmpeg", argumentsFor(job), {
    stdio: ["pipe", "pipe", "ignore", ...tracks.audio.map(() => "pipe" as const)],
  });
  const stop = () => {
    tap.destroy();
    child.kill("SIGKILL");
  };
  const ended = new Promise<string | undefined>((resolve) => {
    child.on("error", () => resolve("ffmpeg is not available on the server."));
    child.on("exit", () => resolve(undefined));
  }).finally(stop);
  const decoder = { ended, stop };
  if (child.pid === undefined) return decoder;
  try {
    setPriority(child.pid, NICENESS);
  } catch {
    // The gateway itself runs at a lower priority than that.
  }

  const [sieve, input] = [new Sieve(tracks), child.stdin as Writable];
  let restsUntil = 0;
  let first: Uint8Array | undefined;
  input.on("error", () => {});
  tap.once("close", stop).on("data", (bytes: Buffer) => {
    sieve.isResting = performance.now() < restsUntil;
    const kept = sieve.sift(bytes);
    if (kept.length > 0 && input.writableLength < MOST_WAITING_BYTES) input.write(kept);
  });
  inBlocks(child.stdout as Readable, width * height, (luma) => {
    if (job.mode !== "pair") {
      restsUntil = performance.now() + REST_MS * (0.5 + Math.random());
      judge.see(luma, performance.now());
    } else if (first) judge.seeBetween(first, luma, performance.now());
    first ??= luma;
  });
  for (const track of tracks.audio.keys()) {
    inBlocks(child.stdio[FIRST_AUDIO_FD + track] as Readable, 4096, ({ buffer }) =>
      judge.hear(track, new Int16Array(buffer), performance.now()),
    );
  }
  return decoder;
}
