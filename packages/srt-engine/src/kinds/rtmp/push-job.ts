import { type Frame, FramesFromTs, type RtmpClient } from "@patchbay/rtmp";
import { hostAndPort } from "../../addresses.ts";
import type { Job, JobEngine, StartJob } from "../../side/job.ts";
import type { Problem } from "../../snapshot.ts";
import type { RtmpCallerSpec } from "../../spec.ts";
import { Dialer } from "./dialer.ts";
import { LastKeyframe } from "./last-keyframe.ts";
import { Upload } from "./upload.ts";

const CHECK_MS = 250;
/** After this long without a byte, the route is off air. */
const IDLE_MS = 2500;
/** Longer than any keyframe interval that a platform takes. */
const KEYFRAME_MS = 15_000;
const NEVER = Number.NEGATIVE_INFINITY;

/**
 * Publishes a route's stream to one server. While there is nothing to send it connects and does not publish,
 * since a platform would go live on an empty stream, or drop it.
 */
class Push implements Job<RtmpCallerSpec> {
  readonly #name: string;
  readonly #engine: JobEngine;
  readonly #dialer: Dialer;
  readonly #remuxer = new FramesFromTs((frame) => this.#take(frame));
  readonly #lastKeyframe = new LastKeyframe();
  readonly #timer = setInterval(() => this.#check(), CHECK_MS);
  #client: RtmpClient | undefined;
  #upload: Upload | undefined;
  /** When bytes began to come, and when they last did. Unset while the route is off air. */
  #flow: { since: number; last: number } | undefined;
  /** When there last was something to start a stream with. */
  #readyAt = NEVER;
  #convertedCodec: string | undefined;
  #told = "";

  constructor(spec: RtmpCallerSpec, engine: JobEngine) {
    this.#name = hostAndPort(spec.peer);
    this.#engine = engine;
    this.#dialer = new Dialer(spec, engine, {
      request: () => (performance.now() - this.#readyAt < KEYFRAME_MS ? "publish" : undefined),
      started: (client) => (this.#client = client),
      ended: () => {
        this.#client = undefined;
        this.#upload = undefined;
        this.#remuxer.startAnew();
        this.#lastKeyframe.clear();
      },
      changed: () => this.#tell(),
    });
  }

  write(bytes: Buffer): void {
    const now = performance.now();
    this.#flow = { since: this.#flow?.since ?? now, last: now };
    this.#remuxer.push(bytes, now);
  }

  gap(): void {
    this.#remuxer.skip();
  }

  disconnect(): void {
    this.#dialer.drop("was disconnected on request");
  }

  close(): Promise<void> {
    clearInterval(this.#timer);
    this.#remuxer.pause();
    this.#client = undefined;
    return this.#dialer.close();
  }

  #take(frame: Frame): void {
    const [now, { codecs }] = [performance.now(), this.#remuxer];
    if (this.#upload) {
      if (frame.kind === "video" || !codecs?.video) this.#readyAt = now;
      this.#upload.send(frame, now);
      return;
    }
    this.#lastKeyframe.add(frame, codecs?.video !== undefined);
    if (!this.#lastKeyframe.isEnough(codecs?.audio !== undefined)) return;
    this.#readyAt = now;
    if (!this.#client) this.#dialer.wake();
    else {
      this.#upload = new Upload(this.#client, this.#engine, this.#lastKeyframe.frames, now);
      this.#lastKeyframe.clear();
    }
  }

  #check(): void {
    const now = performance.now();
    if (this.#flow && now - this.#flow.last > IDLE_MS) {
      this.#remuxer.pause();
      this.#lastKeyframe.clear();
      this.#flow = undefined;
      this.#readyAt = NEVER;
    }
    if (this.#upload?.isStalled(now)) this.#dialer.drop("stopped taking the stream");
    const codec = this.#remuxer.conversion?.codec;
    if (codec && codec !== this.#convertedCodec) {
      const what = codec === "aac" ? "the format that the stream began with" : `AAC, from ${codec}`;
      this.#engine.log("INFO", `Converting the audio to ${what}.`);
    }
    this.#convertedCodec = codec;
    this.#tell();
  }

  #tell(): void {
    const problem = this.#problem(performance.now());
    const phase = this.#dialer.isResting && !problem ? "waiting" : "connecting";
    const told = `${phase} ${problem?.message}`;
    if (told !== this.#told) this.#engine.enter(phase, problem);
    this.#told = told;
  }

  #problem(now: number): Problem | null {
    const { codecs, conversion } = this.#remuxer;
    if (this.#flow && codecs?.video && codecs.video !== "h264") {
      const message = `The video is ${codecs.video}, which RTMP cannot carry. It takes H.264, and video is never transcoded.`;
      return { code: "unsupported_codec", message };
    }
    if (this.#dialer.problem || !this.#flow) return this.#dialer.problem;
    if (now - Math.max(this.#readyAt, this.#flow.since) > KEYFRAME_MS) {
      const lack = codecs?.video ? "no H.264 picture to start from" : "no H.264 video and no audio";
      return {
        code: "nothing_to_send",
        message: `The route's stream has had ${lack} for ${KEYFRAME_MS / 1000} s.`,
      };
    }
    if (this.#upload?.isSlow(now))
      return {
        code: "too_slow",
        message: `${this.#name} takes the stream too slowly, so pictures are left out.`,
      };
    const message = `ffmpeg could not turn the ${conversion?.codec} audio into AAC, so the stream has no sound.`;
    return conversion?.hasFailed ? { code: "conversion_failed", message } : null;
  }
}

export const start: StartJob<RtmpCallerSpec> = (spec, engine) => new Push(spec, engine);
