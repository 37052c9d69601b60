import { type Hindrance, type PlaybackStatus, pictureLimit } from "@patchbay/hls/status";
import type { Finding } from "../../model/finding.ts";

const SET_H264 = "Set the encoder to H.264, 8-bit 4:2:0. The gateway never transcodes video.";
const SET_AAC = "Set the encoder to AAC.";

export const HINDRANCE_FIXES: Record<Hindrance, string> = {
  not_transport_stream: "Set the encoder to send MPEG-TS.",
  no_tables: "Set the encoder to send its tables at least twice a second.",
  multiplex: "Choose one with the source's program_number.",
  scrambled: "Descramble it before the gateway.",
  no_tracks: "Check the encoder's settings.",
  no_keyframe: "Set the encoder's keyframe interval to 2 s.",
  no_ffmpeg: `Install ffmpeg. Or: ${SET_AAC}`,
  conversion_failed: SET_AAC,
};

/** What a viewer should know of the picture and the sound. */
export function formatFindings(status: PlaybackStatus): Finding[] {
  const findings: Finding[] = [];
  const limit = pictureLimit(status);
  if (limit) {
    const isHopeless = limit.browsers === "none";
    findings.push({
      code: "video_not_for_browsers",
      severity: isHopeless ? "error" : "warning",
      summary: `${isHopeless ? "Browsers" : "Many browsers"} cannot show this video, which is ${limit.format}.`,
      evidence: "The link still plays in ffplay and VLC.",
      fix: SET_H264,
    });
  }
  if (status.audio && status.audio !== "aac" && !status.hindrance) {
    findings.push({
      code: "audio_converted",
      severity: "info",
      summary: "Its audio is converted to stereo AAC, for browsers.",
      evidence: `The source's is ${status.audio}.`,
      fix: null,
    });
  }
  return findings;
}
