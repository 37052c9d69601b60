import { ADAPTATION, adaptationFlags, byteAt, PACKET_BYTES } from "../packet.ts";
import { payloadAt, pesAt, startsUnit } from "./fields.ts";
import type { Track } from "./layout.ts";

const H264 = { slice: 1, idr: 5, sei: 6, sps: 7, recoveryPoint: 6 };
const HEVC = { brokenLink: 16, cleanAccess: 21, firstNonSlice: 32, sps: 33 };
const MPEG2 = { picture: 0, sequence: 0xb3, intra: 1 };
const INTRA_ONLY = ["jpeg2000", "jpegxs"];

/** What a unit of the video, known by its first three bytes, says about its frame. */
type Clue = "parameters" | "recovery" | "reset" | "intra" | "predicted" | undefined;

function h264Clue(head: number): Clue {
  const type = (head >> 16) & 0x1f;
  const next = (head >> 8) & 0xff;
  if (type === H264.sps) return "parameters";
  if (type === H264.sei) return next === H264.recoveryPoint ? "recovery" : undefined;
  if (type === H264.idr) return "reset";
  if (type !== H264.slice) return undefined;
  // The Exp-Golomb codes of macroblock 0, then of slice type 2 or 7.
  return next >> 4 === 0b1011 || next === 0b10001000 ? "intra" : "predicted";
}

function hevcClue(head: number): Clue {
  const type = (head >> 17) & 0x3f;
  if (type >= HEVC.firstNonSlice) return type === HEVC.sps ? "parameters" : undefined;
  return type >= HEVC.brokenLink ? "reset" : "predicted";
}

function mpeg2Clue(head: number): Clue {
  if (head >> 16 === MPEG2.sequence) return "parameters";
  if (head >> 16 !== MPEG2.picture) return undefined;
  return ((head >> 3) & 7) === MPEG2.intra ? "reset" : "predicted";
}

const CLUES: Record<string, (head: number) => Clue> = {
  h264: h264Clue,
  hevc: hevcClue,
  mpeg1video: mpeg2Clue,
  mpeg2video: mpeg2Clue,
};

/** Finds the start codes in a PES packet's data, also those that span two packets. */
class StartCodes {
  #window = -1;
  #headerLeft = 0;

  /** Where this packet's data begins. */
  open(bytes: Buffer, packet: number): number {
    const start = payloadAt(bytes, packet);
    if (startsUnit(bytes, packet)) {
      this.#window = -1;
      this.#headerLeft = pesAt(bytes, packet) < 0 ? 0 : 9 + byteAt(bytes, start + 8);
    }
    const skipped = Math.min(this.#headerLeft, packet + PACKET_BYTES - start);
    this.#headerLeft -= skipped;
    return start + skipped;
  }

  /** Takes the next byte, and tells whether it is the first of a unit. */
  isFirst(byte: number): boolean {
    const isFirst = this.#window === 1;
    this.#window = ((this.#window << 8) | byte) & 0xffffff;
    return isFirst;
  }
}

/** Tells whether a decoder can start at a frame. It reads the video, as many encoders set no random access flag. */
export class KeyframeFinder {
  /** False for an H.264 keyframe that is no IDR: a decoder keeps the old stream's references and order over it. */
  resetsDecoder = true;
  readonly #track: Track;
  readonly #codes = new StartCodes();
  #hasParameters = false;
  #isRecoveryPoint = false;
  /** The first bytes of a unit behind a marker bit, or 0 between units. */
  #head = 0;

  constructor(track: Track) {
    this.#track = track;
  }

  /** Takes a frame's packets from its first. Undefined while it cannot tell. */
  read(bytes: Buffer, packet: number): boolean | undefined {
    const { kind, codec } = this.#track;
    const clueOf = CLUES[codec];
    if (kind !== "video" || INTRA_ONLY.includes(codec)) return true;
    if (!clueOf) return (adaptationFlags(bytes, packet) & ADAPTATION.randomAccess) !== 0;
    if (startsUnit(bytes, packet)) {
      this.#hasParameters = false;
      this.#isRecoveryPoint = false;
      this.#head = 0;
    }
    for (let at = this.#codes.open(bytes, packet); at < packet + PACKET_BYTES; at++) {
      const byte = byteAt(bytes, at);
      if (this.#codes.isFirst(byte)) this.#head = 1;
      this.#head = this.#head && (this.#head << 8) | byte;
      if (this.#head < 1 << 24) continue;
      const clue = clueOf(this.#head & 0xffffff);
      this.#head = 0;
      if (clue === "parameters") this.#hasParameters = true;
      else if (clue === "recovery") this.#isRecoveryPoint = true;
      else if (clue) {
        this.resetsDecoder = clue === "reset";
        return this.#hasParameters && (clue !== "predicted" || this.#isRecoveryPoint);
      }
    }
    return undefined;
  }
}

/**
 * Turns the slices of an HEVC open-GOP keyframe (CRA) into those of a splice point (BLA). Otherwise a decoder
 * would order the new pictures by the old stream's count.
 */
export function brokenLinkMarker(): (bytes: Buffer, packet: number) => void {
  const codes = new StartCodes();
  return (bytes, packet) => {
    for (let at = codes.open(bytes, packet); at < packet + PACKET_BYTES; at++) {
      const byte = byteAt(bytes, at);
      if (codes.isFirst(byte) && byte >> 1 === HEVC.cleanAccess)
        bytes[at] = (HEVC.brokenLink << 1) | (byte & 1);
    }
  };
}
