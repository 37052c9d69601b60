import type { Engine } from "@patchbay/srt-engine";
import pLimit from "p-limit";
import { ControlError } from "../model/control-error.ts";
import { FROM_STDIN, readStream } from "./ffmpeg.ts";

const MAX_RUNNING = 3;
const MAX_WAITING = 24;
const FRESH_MS = 5000;
/** x264's default of 250 frames between keyframes is ten seconds. */
const KEYFRAME_WAIT_MS = 11_000;
const FFMPEG_ARGS = [
  ...["-analyzeduration", "500000", "-threads", "1", ...FROM_STDIN, "-map", "0:v:0", "-frames:v", "1"],
  ...[
    "-vf",
    "select='eq(pict_type,I)',scale=640:'trunc(320/dar)*2',setsar=1",
    "-q:v",
    "5",
    "-f",
    "mjpeg",
    "pipe:1",
  ],
];

export interface Thumbnail {
  jpeg: Buffer;
  takenAt: number;
}

/** Takes pictures of sources, a few at a time. Callers within a few seconds of each other share one. */
export class Thumbnails {
  readonly #engine: Engine;
  readonly #limit = pLimit(MAX_RUNNING);
  readonly #recent = new Map<string, { routeId: string; thumbnail: Promise<Thumbnail> }>();
  readonly stop: () => void;

  constructor(engine: Engine) {
    this.#engine = engine;
    // A picture from before an outage must not pass for one of the feed that came back.
    this.stop = engine.subscribe((event) => {
      if (event.type !== "status") return;
      for (const [id, { routeId }] of this.#recent) if (routeId === event.routeId) this.#recent.delete(id);
    });
  }

  take(routeId: string, sourceId: string): Promise<Thumbnail> {
    const recent = this.#recent.get(sourceId);
    if (recent) return recent.thumbnail;
    if (this.#limit.pendingCount >= MAX_WAITING) {
      throw new ControlError("busy", "Too many pictures are being taken. Try again in a few seconds.");
    }
    const thumbnail = this.#limit(() => this.#decode(routeId, sourceId));
    this.#recent.set(sourceId, { routeId, thumbnail });
    const forget = () => this.#recent.get(sourceId)?.thumbnail === thumbnail && this.#recent.delete(sourceId);
    void Promise.allSettled([thumbnail]).then(() => setTimeout(forget, FRESH_MS).unref());
    return thumbnail;
  }

  async #decode(routeId: string, sourceId: string): Promise<Thumbnail> {
    const stream = this.#engine.tap(routeId, sourceId);
    const until = AbortSignal.timeout(KEYFRAME_WAIT_MS);
    const { output } = await readStream({ program: "ffmpeg", args: FFMPEG_ARGS, stream, until });
    if (output.length > 0) return { jpeg: output, takenAt: Date.now() };
    throw new ControlError(
      "failed",
      `No picture: the source has no video, or sent no keyframe in ${KEYFRAME_WAIT_MS / 1000} s.`,
    );
  }
}
