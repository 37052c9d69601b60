import { kindOf } from "@patchbay/mpegts";
import type { StreamAnalysis } from "@patchbay/srt-engine";

export interface VideoFormat {
  pid: number;
  codec: string;
  width: number;
  height: number;
  /** Frames a second, and a pixel's shape, as fractions. */
  rate: [number, number];
  aspect: [number, number];
  pixels: string;
  fields: "progressive" | "tff" | "bff";
}

export interface AudioFormat {
  pid: number;
  codec: string;
  sampleRate: number;
  channels: number;
  language?: string;
}

/** What a stand-in must look like, for takers to stay as they are set up. Every value is safe as an argument. */
export interface StreamFormat {
  program: number;
  pmtPid: number;
  video: VideoFormat | null;
  audio: AudioFormat[];
}

export const USUAL_VIDEO: VideoFormat = {
  pid: 256,
  codec: "h264",
  width: 1280,
  height: 720,
  rate: [25, 1],
  aspect: [1, 1],
  pixels: "yuv420p",
  fields: "progressive",
};
export const USUAL_AUDIO: AudioFormat = { pid: 257, codec: "aac", sampleRate: 48_000, channels: 2 };
export const USUAL_FORMAT: StreamFormat = {
  program: 1,
  pmtPid: 4096,
  video: USUAL_VIDEO,
  audio: [USUAL_AUDIO],
};

/** Quick settings with no reordered frames. Each keyframe carries the parameter sets. */
const VIDEO_ENCODERS: Record<string, string> = {
  h264: "libx264 -preset ultrafast -tune zerolatency -crf 26",
  hevc: "libx265 -preset ultrafast -tune zerolatency -x265-params log-level=none:pools=none:open-gop=0:info=0",
  mpeg2video: "mpeg2video -q:v 5",
  mpeg1video: "mpeg1video -q:v 5",
};
const AUDIO_ENCODERS: Record<string, string> = {
  aac: "aac",
  aac_latm: "aac",
  mp2: "mp2",
  mp3: "libmp3lame",
  ac3: "ac3",
  eac3: "eac3",
  opus: "libopus",
  s302m: "s302m",
};

export const videoCodec = (codec = ""): string =>
  Object.hasOwn(VIDEO_ENCODERS, codec) ? codec : USUAL_VIDEO.codec;
export const audioCodec = (codec = ""): string =>
  Object.hasOwn(AUDIO_ENCODERS, codec) ? codec : USUAL_AUDIO.codec;

/** The program, PIDs and codecs that a source last sent, at the usual size. Only its first sound track is kept. */
export function formatOfAnalysis(stream: StreamAnalysis | null | undefined): StreamFormat {
  for (const { number: program, pmtPid, streams } of stream?.programs ?? []) {
    const video = streams.find(({ codec }) => kindOf(codec) === "video");
    const audio = streams.find(({ codec }) => Object.hasOwn(AUDIO_ENCODERS, codec));
    if (!video && !audio) continue;
    return {
      program,
      pmtPid,
      video: video ? { ...USUAL_VIDEO, pid: video.pid, codec: videoCodec(video.codec) } : null,
      audio: audio ? [{ ...USUAL_AUDIO, pid: audio.pid, codec: audio.codec }] : [],
    };
  }
  return USUAL_FORMAT;
}

/** ffmpeg's output options for a format. The picture comes from the first input, and each sound from one of the next. */
export function encodingOf({ program, pmtPid, video, audio }: StreamFormat): string[] {
  const tracks = [...(video ? [video] : []), ...audio];
  const first = tracks.length - audio.length;
  const options = [
    ...tracks.map(({ pid }, index) => `-map ${index} -streamid ${index}:${pid}`),
    video &&
      `-c:v ${VIDEO_ENCODERS[video.codec]} -threads 1 -pix_fmt ${video.pixels} -bf 0 -g ${framesPerSecond(video)}`,
    video && video.fields !== "progressive" && video.codec !== "hevc" && "-flags:v +ildct+ilme",
    ...audio.map(({ codec, sampleRate, channels, language }, index) => {
      const named = language ? `-metadata:s:${first + index} language=${language}` : "";
      return `-c:a:${index} ${AUDIO_ENCODERS[codec]} -ar:a:${index} ${sampleRate} -ac:a:${index} ${channels} ${named}`;
    }),
    audio.some(({ codec }) => codec === "aac_latm") && "-mpegts_flags latm",
    `-strict experimental -mpegts_service_id ${program} -mpegts_pmt_start_pid ${pmtPid} -pes_payload_size 0 -f mpegts`,
  ];
  return options.flatMap((words) => (words ? words.trim().split(" ") : []));
}

export const framesPerSecond = ({ rate: [frames, seconds] }: VideoFormat): number =>
  Math.max(2, Math.round(frames / seconds));
