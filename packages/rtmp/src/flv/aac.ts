import { AAC_RATES } from "@patchbay/mpegts";

const ADTS_BYTES = 7;
const MAX_ADTS_BYTES = 0x1fff;
const LOW_COMPLEXITY = 2;
/** HE-AAC, whose core is the low complexity profile. */
const EXTENDED_PROFILES = [5, 29];
const SAMPLES_PER_FRAME = 1024;

export interface AudioFormat {
  profile: number;
  rate: number;
  /** As AAC numbers its layouts: 1 to 6 channels, or 7 for eight. */
  layout: number;
}

export const frameMs = ({ rate }: AudioFormat): number => (1000 * SAMPLES_PER_FRAME) / rate;

/** An AudioSpecificConfig. */
export function writeAudioConfig({ profile, rate, layout }: AudioFormat): Buffer {
  const bits = (profile << 11) | (AAC_RATES.indexOf(rate) << 7) | (layout << 3);
  return Buffer.of(bits >> 8, bits);
}

/** Undefined for what ADTS cannot describe. */
export function readAudioConfig(config: Buffer): AudioFormat | undefined {
  if (config.length < 2) return undefined;
  const bits = config.readUInt16BE();
  const profile = EXTENDED_PROFILES.includes(bits >> 11) ? LOW_COMPLEXITY : bits >> 11;
  const [rate, layout] = [AAC_RATES[(bits >> 7) & 15], (bits >> 3) & 15];
  return rate && profile >= 1 && profile <= 4 && layout >= 1 && layout <= 7
    ? { profile, rate, layout }
    : undefined;
}

/** Empty for a frame that is too long for ADTS, as no real one is. */
export function writeAdts({ profile, rate, layout }: AudioFormat, data: Buffer): Buffer {
  const length = ADTS_BYTES + data.length;
  if (length > MAX_ADTS_BYTES) return Buffer.alloc(0);
  const third = ((profile - 1) << 6) | (AAC_RATES.indexOf(rate) << 2) | (layout >> 2);
  const header = Buffer.of(
    0xff,
    0xf1,
    third,
    (layout << 6) | (length >> 11),
    length >> 3,
    (length << 5) | 0x1f,
    0xfc,
  );
  return Buffer.concat([header, data]);
}

export interface AdtsFrame {
  format: AudioFormat;
  /** Whether FLV can hold `data` as it is: one block, in a layout that has a number. */
  isPlain: boolean;
  data: Buffer;
  whole: Buffer;
}

/** The whole frames in `bytes`, and the start of one that is cut short. What is no frame is passed over. */
export function splitAdts(bytes: Buffer): { frames: AdtsFrame[]; rest: Buffer } {
  const frames: AdtsFrame[] = [];
  let at = 0;
  while (at + ADTS_BYTES <= bytes.length) {
    const [sync, bits] = [bytes.readUInt16BE(at), bytes.readUInt32BE(at + 2)];
    const [rate, length] = [AAC_RATES[(bits >>> 26) & 15], (bits >>> 5) & MAX_ADTS_BYTES];
    const headerBytes = sync & 1 ? ADTS_BYTES : ADTS_BYTES + 2;
    if ((sync & 0xfff6) !== 0xfff0 || !rate || length <= headerBytes) {
      at++;
      continue;
    }
    if (at + length > bytes.length) break;
    const format = { profile: (bits >>> 30) + 1, rate, layout: (bits >>> 22) & 7 };
    const whole = bytes.subarray(at, at + length);
    const isPlain = format.layout > 0 && (whole.readUInt8(6) & 3) === 0;
    frames.push({ format, isPlain, data: whole.subarray(headerBytes), whole });
    at += length;
  }
  return { frames, rest: bytes.subarray(at) };
}

export const startsAdts = (bytes: Buffer): boolean => bytes[0] === 0xff && ((bytes[1] ?? 0) & 0xf6) === 0xf0;
