import { Demuxer, TICKS_PER_MS, type Track, type Unit } from "@patchbay/mpegts";
import type { Frame } from "../flv/frame.ts";
import { AudioTrack } from "./audio-track.ts";
import { TS_WRAP_MS } from "./clock.ts";
import { Interleaver } from "./interleaver.ts";
import { Timeline } from "./timeline.ts";
import { VideoTrack } from "./video-track.ts";

const MAX_DELAY_MS = 10_000;

/** Turns a transport stream into the H.264 and AAC frames that RTMP carries. Video is never transcoded. */
export class FramesFromTs {
  /** The codecs of the tracks that are used. Undefined until the stream has named its tracks. */
  codecs: { video: string | undefined; audio: string | undefined } | undefined;
  readonly #interleaver: Interleaver;
  readonly #timeline = new Timeline(TS_WRAP_MS);
  readonly #video = new VideoTrack();
  readonly #audio = new AudioTrack((frame) => this.#interleaver.push(frame));
  readonly #demuxer = new Demuxer({
    choose: (tracks) => this.#choose(tracks),
    unit: (track, unit) => this.#take(track, unit),
  });
  #now = 0;

  constructor(onFrame: (frame: Frame) => void) {
    this.#interleaver = new Interleaver(onFrame);
  }

  /** Set while ffmpeg turns the audio into AAC. */
  get conversion(): AudioTrack["conversion"] {
    return this.#audio.conversion;
  }

  /** `now` is the time of arrival, in milliseconds on any steady clock. */
  push(bytes: Buffer, now: number): void {
    this.#now = now;
    this.#demuxer.push(bytes);
  }

  /** Bytes are missing here, so the video waits for its next keyframe. */
  skip(): void {
    this.#demuxer.flush();
    this.#video.interrupt();
  }

  /** For a new connection, which may begin with another audio format. */
  startAnew(): void {
    this.#audio.forgetFormat();
    this.#interleaver.flush();
  }

  /** Hands on the last frame too, which may be cut short. */
  end(): void {
    this.#demuxer.flush();
    this.pause();
  }

  /** Hands on the whole frames that are held, and ends the converter. More bytes may follow. */
  pause(): void {
    this.#interleaver.flush();
    this.#audio.stopConverting();
  }

  #choose(tracks: readonly Track[]): Track[] {
    const videos = tracks.filter(({ kind }) => kind === "video");
    const video = videos.find(({ codec }) => codec === "h264") ?? videos[0];
    const audio = tracks.find(({ kind }) => kind === "audio");
    const hasVideo = video?.codec === "h264";
    if (!hasVideo) this.#video.interrupt();
    if (!audio) this.#audio.stopConverting();
    this.codecs = { video: video?.codec, audio: audio?.codec };
    this.#interleaver.expect({ video: hasVideo, audio: audio !== undefined });
    return [hasVideo && video, audio].filter((track) => typeof track === "object");
  }

  #take(track: Track, { pts, dts, data }: Unit): void {
    const kind = track.kind === "video" ? "video" : "audio";
    const time = Number.isNaN(dts) ? dts : this.#timeline.place(kind, dts / TICKS_PER_MS, this.#now);
    if (kind === "audio") this.#audio.read(track, data, time);
    else if (!Number.isNaN(time)) {
      const delay = ((pts - dts) / TICKS_PER_MS + TS_WRAP_MS) % TS_WRAP_MS;
      for (const frame of this.#video.read(data, time, delay > MAX_DELAY_MS ? 0 : delay))
        this.#interleaver.push(frame);
    }
  }
}
