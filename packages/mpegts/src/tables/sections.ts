import { adaptationBytes, byteAt, hasPayload, PACKET_BYTES, UNIT_START } from "../packet.ts";

const HEADER_BYTES = 3;
/** PAT and PMT sections hold at most 1024 bytes, and private ones 4096. */
const MAX_SECTION_BYTES = HEADER_BYTES + 0xfff;
const STUFFING = 0xff;

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte << 24;
  for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc < 0 ? 0x04c11db7 : 0);
  return crc;
});

/** CRC-32/MPEG-2. Over an intact section with its own CRC, it is zero. */
export function crc32(bytes: Uint8Array, length: number): number {
  let crc = -1;
  for (let at = 0; at < length; at++) crc = (crc << 8) ^ (CRC_TABLE[(crc >>> 24) ^ byteAt(bytes, at)] ?? 0);
  return crc >>> 0;
}

/** Puts together the table sections of one PID, which may span packets or share one. */
export class SectionReader {
  readonly #onSection: (section: Buffer, length: number) => void;
  readonly #section = Buffer.alloc(MAX_SECTION_BYTES);
  /** How much of a section has been read. -1 between sections. */
  #filled = -1;

  /** `onSection` gets only sections with a valid CRC. */
  constructor(onSection: (section: Buffer, length: number) => void) {
    this.#onSection = onSection;
  }

  take(bytes: Buffer, packet: number): void {
    const end = packet + PACKET_BYTES;
    const payload = packet + 4 + adaptationBytes(bytes, packet);
    if (!hasPayload(bytes, packet) || payload >= end) return;
    if (!(byteAt(bytes, packet + 1) & UNIT_START)) {
      this.#fill(bytes, payload, end);
      return;
    }
    let at = Math.min(payload + 1 + byteAt(bytes, payload), end);
    this.#fill(bytes, payload + 1, at);
    while (at < end && bytes[at] !== STUFFING) {
      this.#filled = 0;
      at = this.#fill(bytes, at, end);
    }
  }

  /** Returns where it stopped reading. */
  #fill(bytes: Buffer, start: number, end: number): number {
    let at = start;
    while (this.#filled >= 0 && at < end) {
      this.#section[this.#filled++] = byteAt(bytes, at++);
      const length = HEADER_BYTES + (((byteAt(this.#section, 1) & 0x0f) << 8) | byteAt(this.#section, 2));
      if (this.#filled < HEADER_BYTES || this.#filled < length) continue;
      this.#filled = -1;
      if (crc32(this.#section, length) === 0) this.#onSection(this.#section, length);
    }
    return at;
  }
}
