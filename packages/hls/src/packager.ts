import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { Framer, type Keyframe, PlayerFeed } from "@patchbay/mpegts";
import { AacConverter } from "./aac-converter.ts";
import { type Resource, type Segment, SegmentWindow } from "./segment-window.ts";
import { Segmenter } from "./segmenter.ts";
import { type Hindrance, PLAYLIST, type PlaybackStatus } from "./status.ts";

const CHECK_MS = 500;
/** After this much silence, the segment that is open is given out as it is. */
const PAUSE_MS = 2000;
/** How long a stream may give no segment before that is told. Keyframes may be ten seconds apart. */
const PATIENCE_MS = { obstacle: 3000, keyframe: 25_000 };
/** So that a stream which is all breaks does not start ffmpeg for each. */
const MIN_CONVERTER_MS = 1000;
/** With only one segment, a player stalls as soon as it has begun. */
const FIRST_SEGMENTS = 2;
const FIRST_WAIT_MS = 8000;

export interface PackagerOptions {
  /** A segment ends at the first keyframe after so long. 2000 when unset. */
  segmentMs?: number;
  /** Called with each change of `status`. */
  onStatus?(status: PlaybackStatus): void;
}

/** Turns a live transport stream into HLS. Video is never transcoded, and other sound than AAC becomes AAC. */
export class Packager {
  /** Tells it from one that took its place, whose segments do not follow on. */
  readonly id: string = randomUUID();
  status: PlaybackStatus = { video: null, profile: null, audio: null, hindrance: null };
  readonly #options: PackagerOptions;
  readonly #window = new SegmentWindow();
  readonly #news = new EventEmitter().setMaxListeners(0);
  readonly #feed = new PlayerFeed({
    keyframe: (keyframe) => this.#begin(keyframe),
    write: (packets) => this.#run?.write(packets),
  });
  readonly #framer = new Framer((chunk) => this.#feed.push(chunk));
  readonly #timer = setInterval(() => this.#check(), CHECK_MS);
  /** Where the stream goes until its next break. */
  #run: Segmenter | AacConverter | undefined;
  /** Settles once the runs so far have published everything, so that segments stay in order. */
  #published: Promise<unknown> = Promise.resolve();
  #convertedAt = Number.NEGATIVE_INFINITY;
  #failure: Hindrance | undefined;
  #activeAt = performance.now();
  #heardAt = Number.NaN;
  /** Since when the stream has been arriving with no segment to show for it. */
  #waitingSince = Number.NaN;

  constructor(options: PackagerOptions = {}) {
    this.#options = options;
  }

  /** False once nothing has been written for a few seconds. */
  get isFed(): boolean {
    return performance.now() - this.#activeAt <= PAUSE_MS;
  }

  write(bytes: Buffer): void {
    this.#heardAt = this.#activeAt = performance.now();
    if (Number.isNaN(this.#waitingSince)) this.#waitingSince = this.#heardAt;
    this.#framer.push(bytes, bytes.length, 0);
  }

  /** Bytes are missing before the next `write`. */
  gap(): void {
    this.#endRun(this.#feed.endMs);
    this.#framer.discard();
    this.#feed.restart();
  }

  /** `index.m3u8`, or a segment that it names. A new stream's playlist is waited for, for a few seconds. */
  async get(name: string): Promise<Resource | undefined> {
    const isEarly = () => name === PLAYLIST && this.#window.count < FIRST_SEGMENTS && !this.status.hindrance;
    const signal = isEarly() ? AbortSignal.timeout(FIRST_WAIT_MS) : undefined;
    while (isEarly() && !signal?.aborted) await once(this.#news, "segment", { signal }).catch(() => {});
    return this.#window.get(name);
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.gap();
    await this.#published;
  }

  #begin(keyframe: Keyframe): void {
    const { video = null, audio = null, profile = null } = keyframe;
    this.#update({ video, audio, profile });
    if (keyframe.isBreak) this.#endRun(keyframe.atMs);
    this.#run ??= this.#newRun(audio !== null && audio !== "aac");
    this.#run?.keyframe(keyframe);
  }

  #newRun(converts: boolean): Segmenter | AacConverter | undefined {
    const earlier = this.#published;
    const segmenter = new Segmenter(this.#options.segmentMs ?? 2000, (segment) => {
      void earlier.then(() => this.#publish(segment));
    });
    if (!converts) return segmenter;
    if (performance.now() - this.#convertedAt < MIN_CONVERTER_MS) return undefined;
    this.#convertedAt = performance.now();
    const converter = new AacConverter(segmenter);
    const ended = converter.ended.then((failure) => {
      this.#failure = failure;
      if (this.#run === converter) this.#run = undefined;
    });
    this.#published = earlier.then(() => ended);
    return converter;
  }

  #endRun(endMs: number): void {
    if (this.#run instanceof AacConverter) this.#run.end();
    else this.#run?.finish(endMs);
    this.#run = undefined;
  }

  #publish(segment: Segment): void {
    this.#window.add(segment);
    this.#waitingSince = Number.NaN;
    this.#failure = undefined;
    this.#update({ hindrance: null });
    this.#news.emit("segment");
  }

  #check(): void {
    const now = performance.now();
    if (now - this.#heardAt > PAUSE_MS) {
      this.gap();
      this.#heardAt = this.#waitingSince = Number.NaN;
      this.#update({ hindrance: null });
    }
    const waitedMs = now - this.#waitingSince;
    const late = waitedMs > PATIENCE_MS.keyframe ? "no_keyframe" : undefined;
    const hindrance = waitedMs > PATIENCE_MS.obstacle && (this.#feed.obstacle ?? this.#failure ?? late);
    if (hindrance) this.#update({ hindrance });
  }

  #update(change: Partial<PlaybackStatus>): void {
    const status = { ...this.status, ...change };
    if (JSON.stringify(status) === JSON.stringify(this.status)) return;
    this.status = status;
    this.#options.onStatus?.(status);
  }
}
