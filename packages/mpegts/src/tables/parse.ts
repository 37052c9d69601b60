import { byteAt, NULL_PID, pidAt } from "../packet.ts";

export const TABLE_ID = { pat: 0, pmt: 2 } as const;
/** The table id, length, extension, version and section numbers. */
const HEADER_BYTES = 8;
const CRC_BYTES = 4;
export const MIN_SECTION_BYTES = HEADER_BYTES + CRC_BYTES;
export const MIN_PMT_BYTES = MIN_SECTION_BYTES + 4;
const MAX_TABLE_BYTES = 1024;

/** A table may be sent ahead of the moment at which it applies. */
export const isCurrent = (section: Buffer): boolean => (byteAt(section, 5) & 1) === 1;

/** Whether a section is current, and of a length that a PAT or a PMT may have. */
export const isUsableTable = (section: Buffer, length: number): boolean =>
  isCurrent(section) && length >= MIN_SECTION_BYTES && length <= MAX_TABLE_BYTES;

const CODECS: Record<number, string> = {
  1: "mpeg1video",
  2: "mpeg2video",
  3: "mp2",
  4: "mp2",
  15: "aac",
  16: "mpeg4",
  17: "aac_latm",
  27: "h264",
  33: "jpeg2000",
  36: "hevc",
  50: "jpegxs",
  51: "vvc",
  129: "ac3",
  134: "scte_35",
  135: "eac3",
};
/** A private stream names its codec in a descriptor, by its tag or by a registered code. */
const DESCRIPTOR_CODECS: Record<number, string> = {
  86: "dvb_teletext",
  89: "dvb_subtitle",
  106: "ac3",
  122: "eac3",
};
const REGISTRATION_TAG = 5;
/** ID3 and synchronous KLV share a stream type, and differ only in this descriptor. */
const METADATA_TAG = 38;
const REGISTERED_CODECS = new Map([
  ["AC-3", "ac3"],
  ["AV01", "av1"],
  ["BSSD", "s302m"],
  ["EAC3", "eac3"],
  ["ID3 ", "timed_id3"],
  ["KLVA", "klv"],
  ["Opus", "opus"],
  ["VANC", "smpte_2038"],
]);

function codecOf(streamType: number, descriptors: Buffer): string {
  let codec = CODECS[streamType];
  for (let at = 0; !codec && at + 2 <= descriptors.length; at += 2 + descriptors.readUInt8(at + 1)) {
    const tag = descriptors.readUInt8(at);
    const body = descriptors.subarray(at + 2, at + 2 + descriptors.readUInt8(at + 1));
    if (tag === REGISTRATION_TAG) codec = REGISTERED_CODECS.get(body.toString("latin1", 0, 4));
    else codec = tag === METADATA_TAG ? metadataCodec(body) : DESCRIPTOR_CODECS[tag];
  }
  return codec ?? "unknown";
}

/** The format follows the application, which is two bytes, or 0xffff and a code. Format 0xff has a code too. */
function metadataCodec(body: Buffer): string | undefined {
  const at = body[0] === 0xff && body[1] === 0xff ? 6 : 2;
  return body[at] === 0xff ? REGISTERED_CODECS.get(body.toString("latin1", at + 1, at + 5)) : undefined;
}

export function parsePat(section: Buffer): { number: number; pmtPid: number }[] {
  const programs = [];
  for (let at = HEADER_BYTES; at + 4 <= section.length - CRC_BYTES; at += 4) {
    programs.push({ number: section.readUInt16BE(at), pmtPid: pidAt(section, at + 2) });
  }
  // Program 0 points at the network table.
  return programs.filter(({ number }) => number !== 0);
}

export interface Pmt {
  pcrPid: number | null;
  streams: { pid: number; streamType: number; codec: string }[];
}

export function parsePmt(section: Buffer): Pmt {
  const end = section.length - CRC_BYTES;
  const lengthAt = (at: number): number => section.readUInt16BE(at) & 0xfff;
  const streams = [];
  for (let at = HEADER_BYTES + 4 + lengthAt(HEADER_BYTES + 2); at + 5 <= end; at += 5 + lengthAt(at + 3)) {
    const streamType = section.readUInt8(at);
    const descriptors = section.subarray(at + 5, Math.min(at + 5 + lengthAt(at + 3), end));
    streams.push({ pid: pidAt(section, at + 1), streamType, codec: codecOf(streamType, descriptors) });
  }
  const pcrPid = pidAt(section, HEADER_BYTES);
  return { pcrPid: pcrPid === NULL_PID ? null : pcrPid, streams };
}

/** Cues, subtitles and metadata are silent for minutes when all is well. */
const SPARSE_CODECS = new Set([
  "dvb_subtitle",
  "dvb_teletext",
  "klv",
  "scte_35",
  "smpte_2038",
  "timed_id3",
  "unknown",
]);
export const isSparse = (codec: string): boolean => SPARSE_CODECS.has(codec);
