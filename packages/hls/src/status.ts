export const PLAYLIST = "index.m3u8";

const HINDRANCES = {
  not_transport_stream: "the stream is not MPEG-TS",
  no_tables: "the stream has no PAT and PMT",
  multiplex: "the stream holds several programs",
  scrambled: "the stream is scrambled",
  no_tracks: "the stream has neither video nor audio",
  no_keyframe: "the video has no keyframes, or too few",
  no_ffmpeg: "its audio must become AAC, and ffmpeg is not installed",
  conversion_failed: "ffmpeg cannot turn its audio into AAC",
};

/** Why a stream that is arriving gives no segments. */
export type Hindrance = keyof typeof HINDRANCES;

export const describeHindrance = (hindrance: Hindrance): string =>
  `Nothing can be played: ${HINDRANCES[hindrance]}.`;

/** What a packager has found in its stream. Codecs have ffmpeg's names, and are those of the source. */
export interface PlaybackStatus {
  video: string | null;
  /** H.264's `profile_idc`. */
  profile: number | null;
  audio: string | null;
  hindrance: Hindrance | null;
}

/** Baseline, Main, Extended and High: the profiles of 8-bit 4:2:0. */
const COMMON_PROFILES = [66, 77, 88, 100];

/** Which browsers show the picture, where that is not all of them. */
export function pictureLimit({ video, profile }: PlaybackStatus) {
  if (video === "hevc") return { browsers: "some", format: "HEVC" } as const;
  if (video && video !== "h264") return { browsers: "none", format: video } as const;
  const isCommon = profile === null || COMMON_PROFILES.includes(profile);
  return isCommon ? undefined : ({ browsers: "some", format: "H.264 in 10 bits, 4:2:2 or 4:4:4" } as const);
}
