import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { Demuxer, Muxer, TICKS_PER_MS, type Track } from "@patchbay/mpegts";
import type { AudioFormat } from "../flv/aac.ts";
import { TS_WRAP_MS } from "./clock.ts";

const PID = 0x100;
const KBITS_PER_CHANNEL = 80;
const MAX_UNREAD_BYTES = 4 << 20;
/** ffmpeg's own times start here, whatever the stream's are. */
const START_MS = 10_000;
const END_MS = 2000;

function argumentsFor({ rate, layout }: AudioFormat): string[] {
  const channels = layout === 7 ? 8 : layout;
  const args = `-nostdin -v quiet -probesize 2048 -analyzeduration 1 -max_error_rate 1 -f mpegts -i pipe:0 -map 0:a:0 -copyts
    -af aresample=${rate}:async=1:min_hard_comp=0.02 -ac ${channels} -c:a aac -b:a ${KBITS_PER_CHANNEL * channels}k
    -f mpegts -mpegts_copyts 1 -muxdelay 0 -pes_payload_size 0 -flush_packets 1 pipe:1`;
  return args.split(/\s+/);
}

interface Listener {
  /** ADTS frames, and the time of the first. */
  converted(data: Buffer, time: number): void;
  /** ffmpeg is missing, or gave up. */
  failed(): void;
}

/** Has ffmpeg turn one audio track into AAC. The frames keep their times, so the sound stays in sync. */
export class AacConverter {
  readonly #process: ChildProcessByStdio<Writable, Readable, null>;
  readonly #muxer = new Muxer();
  readonly #track: Track;
  #origin: number | undefined;
  #latest = 0;
  #isEnding = false;

  constructor(track: Track, format: AudioFormat, listener: Listener) {
    this.#track = { ...track, pid: PID };
    this.#muxer.setTracks([this.#track]);
    const demuxer = new Demuxer({
      choose: (tracks) => tracks,
      unit: (_, { pts, data }) => {
        const time = (this.#origin ?? 0) + pts / TICKS_PER_MS;
        listener.converted(data, time + Math.round((this.#latest - time) / TS_WRAP_MS) * TS_WRAP_MS);
      },
    });
    this.#process = spawn("ffmpeg", argumentsFor(format), { stdio: ["pipe", "pipe", "ignore"] });
    this.#process.on("error", () => {}).on("close", () => this.#isEnding || listener.failed());
    this.#process.stdin?.on("error", () => {});
    this.#process.stdout?.on("data", (bytes: Buffer) => demuxer.push(bytes));
  }

  write(data: Buffer, time: number): void {
    this.#origin ??= time - START_MS;
    this.#latest = time;
    const ticks = Math.round((time - this.#origin) * TICKS_PER_MS);
    const { stdin } = this.#process;
    if (stdin?.writableLength > MAX_UNREAD_BYTES) this.#process.kill("SIGKILL");
    else stdin?.write(this.#muxer.write(this.#track, { pts: ticks, dts: ticks, data }));
  }

  /** What it has been given still comes out. */
  end(): void {
    this.#isEnding = true;
    this.#process.stdin?.end();
    setTimeout(() => this.#process.kill("SIGKILL"), END_MS).unref();
  }
}
