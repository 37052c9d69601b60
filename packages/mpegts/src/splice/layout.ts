import { byteAt, NULL_PID } from "../packet.ts";
import { parsePmt } from "../tables/parse.ts";
import { sealSection } from "../tables/write.ts";

/** The PIDs below this one belong to the PAT and to service information. */
export const FIRST_FREE_PID = 0x20;
const PMT_HEADER_BYTES = 12;
const CODECS_BY_KIND = {
  video: ["mpeg1video", "mpeg2video", "mpeg4", "h264", "hevc", "vvc", "av1", "jpeg2000", "jpegxs"],
  audio: ["mp2", "aac", "aac_latm", "ac3", "eac3", "opus", "s302m"],
};

export interface Track {
  readonly pid: number;
  readonly streamType: number;
  readonly codec: string;
  readonly kind: "video" | "audio" | "data";
  readonly descriptors: Buffer;
}

export interface Program {
  readonly number: number;
  readonly pmtPid: number;
  /** The null PID when there is no PCR. */
  readonly pcrPid: number;
  readonly tracks: readonly Track[];
  /** Tracks that a splice took out of the program. They get their PIDs again when they return. */
  readonly formerTracks: readonly Track[];
  readonly pat: Buffer;
  readonly pmt: Buffer;
  /** A stand-in, such as a slate. It fills the takers' tracks where it can, and leaves their tables alone. */
  readonly isFiller?: boolean;
}

/** Why a stream cannot be spliced. */
export type Obstacle = "no_tables" | "multiplex" | "scrambled" | "not_transport_stream";

/** What a stream carries, as far as a splice is concerned. */
export type Layout = Program | Obstacle;

export function kindOf(codec: string): Track["kind"] {
  if (CODECS_BY_KIND.video.includes(codec)) return "video";
  return CODECS_BY_KIND.audio.includes(codec) ? "audio" : "data";
}

const lengthAt = (pmt: Buffer, at: number): number => pmt.readUInt16BE(at) & 0xfff;
const tracksAt = (pmt: Buffer): number => Math.min(PMT_HEADER_BYTES + lengthAt(pmt, 10), pmt.length - 4);

export function readProgram(pat: Buffer, pmt: Buffer, pmtPid: number): Program {
  const { pcrPid, streams } = parsePmt(pmt);
  const isUsable = (pid: number): boolean => pid > 0 && pid !== NULL_PID && pid !== pmtPid;
  const tracks = new Map<number, Track>();
  let at = tracksAt(pmt);
  for (const { pid, streamType, codec } of streams) {
    const end = Math.min(at + 5 + lengthAt(pmt, at + 3), pmt.length - 4);
    const descriptors = pmt.subarray(at + 5, end);
    if (isUsable(pid)) tracks.set(pid, { pid, streamType, codec, kind: kindOf(codec), descriptors });
    at = end;
  }
  const number = pmt.readUInt16BE(3);
  return {
    number,
    pmtPid,
    pcrPid: pcrPid ?? NULL_PID,
    tracks: [...tracks.values()],
    formerTracks: [],
    pat,
    pmt,
  };
}

/** The track on whose frames a splice is made. */
export const leadTrack = ({ tracks }: Program): Track | undefined =>
  tracks.find(({ kind }) => kind === "video") ?? tracks.find(({ kind }) => kind === "audio");

/** The version that follows the `known` PMT, with the program descriptors of the `source` one. */
export function nextPmt(known: Buffer, source: Buffer, pcrPid: number, tracks: readonly Track[]): Buffer {
  const entries = tracks.flatMap(({ streamType, pid, descriptors }) => [
    Buffer.of(streamType, 0xe0 | (pid >> 8), pid, 0xf0 | (descriptors.length >> 8), descriptors.length),
    descriptors,
  ]);
  const pmt = Buffer.concat([source.subarray(0, tracksAt(source)), ...entries, Buffer.alloc(4)]);
  pmt.writeUInt16BE(0xb000 | (pmt.length - 3), 1);
  known.copy(pmt, 3, 3, 5);
  pmt[5] = 0xc1 | ((byteAt(known, 5) + 2) & 0x3e);
  pmt.writeUInt16BE(0xe000 | pcrPid, 8);
  sealSection(pmt, pmt.length);
  return pmt;
}
