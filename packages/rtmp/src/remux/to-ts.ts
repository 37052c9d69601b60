import { Muxer, TICKS_PER_MS, type Track } from "@patchbay/mpegts";
import { type AudioFormat, frameMs, readAudioConfig, writeAdts } from "../flv/aac.ts";
import { isKeyframe, joinAnnexB, NAL, readVideoConfig, splitSized, typeOf } from "../flv/h264.ts";
import { CODEC, PACKET, type Tag } from "../flv/tag-writer.ts";
import { MESSAGE } from "../protocol/message.ts";
import { RTMP_WRAP_MS } from "./clock.ts";
import { Timeline } from "./timeline.ts";

const descriptors = Buffer.alloc(0);
const H264: Track = { pid: 0x100, streamType: 0x1b, codec: "h264", kind: "video", descriptors };
const AAC: Track = { pid: 0x101, streamType: 0x0f, codec: "aac", kind: "audio", descriptors };
const MP3: Track = { ...AAC, streamType: 0x03, codec: "mp3" };
/** Leaves room for the clock, which runs behind the frames. */
const START_MS = 4000;
const MAX_CONFIG_BYTES = 4096;
const FRAME_TYPE = { key: 1, command: 5 };
const ENHANCED_VIDEO = 0x80;
const VIDEO_NAMES: Record<string, string> = {
  2: "Sorenson Spark",
  4: "VP6",
  12: "HEVC",
  hvc1: "HEVC",
  av01: "AV1",
  vp09: "VP9",
};
const AUDIO_NAMES: Record<number, string> = {
  0: "PCM",
  1: "ADPCM",
  3: "PCM",
  6: "Nellymoser",
  7: "G.711",
  8: "G.711",
  11: "Speex",
};
const UNKNOWN = "an unknown codec";

/** Turns the H.264, AAC and MP3 of one RTMP stream into a transport stream. */
export class TsFromTags {
  /** The names of the codecs that came and were left out. With such video, nothing is written. */
  readonly unsupported: { video?: string; audio?: string } = {};
  readonly #muxer = new Muxer();
  readonly #timeline = new Timeline(RTMP_WRAP_MS);
  #video: ReturnType<typeof readVideoConfig> | undefined;
  #audio: Track | undefined;
  #format: AudioFormat | undefined;
  #nextAudioTime = Number.NaN;

  /** Returns the packets for an audio or video message, if any. `now` is the time of its arrival. */
  write(tag: Tag, now: number): Buffer | undefined {
    if (tag.body.length < 2 || this.unsupported.video) return undefined;
    return tag.type === MESSAGE.video ? this.#writeVideo(tag, now) : this.#writeAudio(tag, now);
  }

  #writeVideo({ body, time }: Tag, now: number): Buffer | undefined {
    const head = body.readUInt8();
    if (((head >> 4) & 7) === FRAME_TYPE.command) return undefined;
    if (head & ENHANCED_VIDEO || (head & 15) !== CODEC.h264) {
      this.unsupported.video =
        VIDEO_NAMES[head & ENHANCED_VIDEO ? body.toString("latin1", 1, 5) : head & 15] ?? UNKNOWN;
    } else if (body[1] === PACKET.config && body.length > 5) {
      const isFirst = !this.#video;
      this.#video = readVideoConfig(body.subarray(5, MAX_CONFIG_BYTES));
      if (isFirst) this.#listTracks();
    } else if (body[1] === PACKET.frame && this.#video) {
      const nals = splitSized(body, this.#video.lengthBytes, 5).nals.filter(
        (nal) => typeOf(nal) !== NAL.delimiter,
      );
      if (nals.length === 0) return undefined;
      const isKey = head >> 4 === FRAME_TYPE.key || isKeyframe(nals);
      const sets = isKey && !nals.some((nal) => typeOf(nal) === NAL.sps) ? this.#video.parameterSets : [];
      const dts = this.#timeline.place("video", time, now);
      return this.#mux(H264, joinAnnexB([...sets, ...nals]), dts, body.readIntBE(2, 3), isKey);
    }
    return undefined;
  }

  #writeAudio({ body, time }: Tag, now: number): Buffer | undefined {
    const codec = body.readUInt8() >> 4;
    if (codec === CODEC.mp3) {
      this.#useAudio(MP3);
      return this.#mux(MP3, body.subarray(1), this.#timeline.place("audio", time, now));
    }
    if (codec !== CODEC.aac) this.unsupported.audio = AUDIO_NAMES[codec] ?? UNKNOWN;
    else if (body[1] === PACKET.config && body.length > 2) {
      this.#format = readAudioConfig(body.subarray(2));
      if (this.#format) this.#useAudio(AAC);
      else this.unsupported.audio = "AAC in a rare profile or layout";
    } else if (this.#format && body.length > 2) {
      // RTMP rounds times to milliseconds. Where that is the only difference, the exact one is used.
      const placed = this.#timeline.place("audio", time, now);
      const exact = Math.abs(placed - this.#nextAudioTime) < 2 ? this.#nextAudioTime : placed;
      this.#nextAudioTime = exact + frameMs(this.#format);
      this.#useAudio(AAC);
      return this.#mux(AAC, writeAdts(this.#format, body.subarray(2)), exact);
    }
    return undefined;
  }

  #useAudio(track: Track): void {
    if (this.#audio === track) return;
    this.#audio = track;
    delete this.unsupported.audio;
    this.#listTracks();
  }

  #listTracks(): void {
    const [first, ...others] = [this.#video && H264, this.#audio].filter((track) => track !== undefined);
    if (first) this.#muxer.setTracks([first, ...others]);
  }

  #mux(track: Track, data: Buffer, time: number, delay = 0, isKey = false): Buffer {
    const dts = Math.round((START_MS + time) * TICKS_PER_MS);
    return this.#muxer.write(track, { dts, pts: dts + delay * TICKS_PER_MS, data }, isKey);
  }
}
