import { byteAt } from "../packet.ts";
import { TICKS_PER_MS } from "./fields.ts";
import type { Track } from "./layout.ts";

/** The longest of the headers, which is that of ADTS. */
export const SOUND_HEADER_BYTES = 7;
const FRAMED_CODECS = ["aac", "mp2", "ac3", "eac3"];
/** By their index in an ADTS header or an AudioSpecificConfig. */
export const AAC_RATES = [
  96_000, 88_200, 64_000, 48_000, 44_100, 32_000, 24_000, 22_050, 16_000, 12_000, 11_025, 8000, 7350,
];
const MPEG_RATES = [44_100, 48_000, 32_000];
/** By the version's bits: MPEG-2.5, none, MPEG-2 and MPEG-1. */
const MPEG_RATE_DIVISORS = [4, Number.NaN, 2, 1];
/** By the layer, from 1. */
const MPEG1_KBPS = [
  [32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448],
  [32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384],
  [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
];
const MPEG2_LOW_KBPS = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
const MPEG2_KBPS = [
  [32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256],
  MPEG2_LOW_KBPS,
  MPEG2_LOW_KBPS,
];
const AC3_RATES = [48_000, 44_100, 32_000];
const AC3_KBPS = [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 448, 512, 576, 640];
const EAC3_BLOCKS = [1, 2, 3, 6];

export interface SoundFrame {
  bytes: number;
  /** Zero for an E-AC-3 substream, which belongs to the frame before it. */
  ticks: number;
}

/** Whether the track's codec is one whose frames can be told apart here. */
export const hasSoundFrames = ({ codec }: Track): boolean => FRAMED_CODECS.includes(codec);

const listed = (values: number[] | undefined, index: number): number => values?.[index] ?? Number.NaN;

function frameOf(bytes: number, samples: number, rate: number): SoundFrame | undefined {
  const ticks = (samples * 1000 * TICKS_PER_MS) / rate;
  return bytes >= SOUND_HEADER_BYTES && ticks >= 0 ? { bytes, ticks } : undefined;
}

function adtsFrame(header: Buffer): SoundFrame | undefined {
  const bits = header.readUInt32BE(2);
  const blocks = (byteAt(header, 6) & 3) + 1;
  return frameOf((bits >>> 5) & 0x1fff, blocks * 1024, listed(AAC_RATES, (bits >>> 26) & 15));
}

function mpegFrame(header: Buffer): SoundFrame | undefined {
  const version = (byteAt(header, 1) >> 3) & 3;
  const layer = 4 - ((byteAt(header, 1) >> 1) & 3);
  const bits = byteAt(header, 2);
  const rate = listed(MPEG_RATES, (bits >> 2) & 3) / listed(MPEG_RATE_DIVISORS, version);
  const kbps = listed((version === 3 ? MPEG1_KBPS : MPEG2_KBPS)[layer - 1], (bits >> 4) - 1);
  const samples = layer === 1 ? 384 : layer === 3 && version !== 3 ? 576 : 1152;
  const slotBytes = layer === 1 ? 4 : 1;
  const slots = Math.floor((samples * kbps * 125) / (rate * slotBytes)) + ((bits >> 1) & 1);
  return frameOf(slots * slotBytes, samples, rate);
}

function ac3Frame(header: Buffer): SoundFrame | undefined {
  const bits = byteAt(header, 4);
  const rate = listed(AC3_RATES, bits >> 6);
  const words = Math.floor((listed(AC3_KBPS, (bits & 0x3f) >> 1) * 96_000) / rate);
  return frameOf(2 * (words + (rate === 44_100 ? bits & 1 : 0)), 1536, rate);
}

function eac3Frame(header: Buffer): SoundFrame | undefined {
  const first = header.readUInt16BE(2);
  const [rateCode, next] = [byteAt(header, 4) >> 6, (byteAt(header, 4) >> 4) & 3];
  const rate = rateCode === 3 ? listed(AC3_RATES, next) / 2 : listed(AC3_RATES, rateCode);
  const blocks = rateCode === 3 ? 6 : listed(EAC3_BLOCKS, next);
  const isSubstream = first >> 14 === 1 || (first & 0x3800) !== 0;
  return frameOf(2 * ((first & 0x7ff) + 1), isSubstream ? 0 : blocks * 256, rate);
}

/** Reads the first bytes of a frame of AAC in ADTS, MPEG audio, AC-3 or E-AC-3. Their sync words tell them apart. */
export function readSoundHeader(header: Buffer): SoundFrame | undefined {
  const sync = header.readUInt16BE(0);
  if (sync === 0x0b77) return byteAt(header, 5) >> 3 > 10 ? eac3Frame(header) : ac3Frame(header);
  if ((sync & 0xfff6) === 0xfff0) return adtsFrame(header);
  return sync >= 0xffe0 ? mpegFrame(header) : undefined;
}
