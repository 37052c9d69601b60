import {
  ADAPTATION,
  adaptationBytes,
  adaptationFlags,
  byteAt,
  PACKET_BYTES,
  PAYLOAD_BYTES,
  SYNC_BYTE,
  UNIT_START,
} from "../packet.ts";

export const TICKS_PER_MS = 90;
const WRAP = 2 ** 33;
const PCR_BYTES = 6;
/** A time that lies further back is on another timeline, and waiting would not bring it closer. */
const MAX_OVERLAP = 5000 * TICKS_PER_MS;
/** A PES header up to the end of its DTS. */
export const TIMED_HEADER_BYTES = 19;
/** Padding, navigation, conditional access and the like have no header with times. */
const UNTIMED_STREAM_IDS = new Set([0xbc, 0xbe, 0xbf, 0xf0, 0xf1, 0xf2, 0xf8, 0xff]);

export const wrap = (ticks: number): number => ticks - Math.floor(ticks / WRAP) * WRAP;

/** How far `a` lies after `b` on the 33-bit clock. A time that is unknown is NaN, and so is the result. */
export const after = (a: number, b: number): number => wrap(a - b + WRAP / 2) - WRAP / 2;

export const overlaps = (ticks: number, floor: number): boolean =>
  after(floor, ticks) > 0 && after(floor, ticks) < MAX_OVERLAP;

export const isPackets = (chunk: Buffer): boolean =>
  chunk.length % PACKET_BYTES === 0 && chunk[0] === SYNC_BYTE;

/** Whether the header can be trusted: the sync byte is there, and no transport error is flagged. */
export const isIntact = (bytes: Buffer, packet: number): boolean =>
  bytes[packet] === SYNC_BYTE && byteAt(bytes, packet + 1) < 0x80;

export const startsUnit = (bytes: Buffer, packet: number): boolean =>
  (byteAt(bytes, packet + 1) & UNIT_START) !== 0 && (byteAt(bytes, packet + 3) & 0x10) !== 0;

export const payloadAt = (bytes: Buffer, packet: number): number =>
  packet + Math.min(4 + adaptationBytes(bytes, packet), PACKET_BYTES);

/** Buffer's own `copy` allocates a view for each call. */
export function copyPacket(from: Buffer, packet: number, to: Buffer, at: number): void {
  for (let index = 0; index < PACKET_BYTES; index++) to[at + index] = from[packet + index] as number;
}

/** A packet with the header of another, stuffed to fit its payload. */
export function packetOf(header: Buffer, payload: Buffer): Buffer {
  const packet = Buffer.alloc(PACKET_BYTES, 0xff);
  const stuffing = PAYLOAD_BYTES - payload.length;
  header.copy(packet, 0, 0, 3);
  packet.set([(byteAt(header, 3) & 0xcf) | (stuffing > 0 ? 0x30 : 0x10), stuffing - 1, 0], 3);
  packet.set(payload, 4 + stuffing);
  return packet;
}

export const hasPcr = (bytes: Buffer, packet: number): boolean =>
  (adaptationFlags(bytes, packet) & ADAPTATION.pcr) !== 0 && byteAt(bytes, packet + 4) > PCR_BYTES;

/** The 90 kHz base of the PCR. */
export const readPcr = (bytes: Buffer, packet: number): number =>
  bytes.readUInt32BE(packet + 6) * 2 + (byteAt(bytes, packet + 10) >> 7);

export function writePcr(bytes: Buffer, packet: number, ticks: number): void {
  bytes.writeUInt32BE(Math.floor(ticks / 2), packet + 6);
  bytes[packet + 10] = ((ticks % 2) << 7) | (byteAt(bytes, packet + 10) & 0x7f);
}

export function removePcr(bytes: Buffer, packet: number): void {
  const end = payloadAt(bytes, packet);
  bytes[packet + 5] = byteAt(bytes, packet + 5) & ~ADAPTATION.pcr;
  bytes.copyWithin(packet + 6, packet + 6 + PCR_BYTES, end).fill(0xff, end - PCR_BYTES, end);
}

/** Where the PES packet that this packet starts has its header, or -1. */
export function pesAt(bytes: Buffer, packet: number): number {
  const at = payloadAt(bytes, packet);
  const fits = startsUnit(bytes, packet) && at + 6 <= packet + PACKET_BYTES;
  return fits && bytes[at] === 0 && bytes[at + 1] === 0 && bytes[at + 2] === 1 ? at : -1;
}

/** Where this packet holds a PTS, or -1. */
export function ptsAt(bytes: Buffer, packet: number): number {
  const pes = pesAt(bytes, packet);
  if (pes < 0 || UNTIMED_STREAM_IDS.has(byteAt(bytes, pes + 3))) return -1;
  const flags = byteAt(bytes, pes + 7) >> 6;
  return flags >= 2 && pes + (flags === 3 ? TIMED_HEADER_BYTES : 14) <= packet + PACKET_BYTES ? pes + 9 : -1;
}

/** Where the DTS stands. Without one, the PTS serves as both. */
export const dtsAt = (bytes: Buffer, pts: number): number => (byteAt(bytes, pts - 2) & 0x40 ? pts + 5 : pts);

export const readStamp = (bytes: Buffer, at: number): number =>
  ((byteAt(bytes, at) >> 1) & 7) * 2 ** 30 +
  ((bytes.readUInt16BE(at + 1) >> 1) << 15) +
  (bytes.readUInt16BE(at + 3) >> 1);

export function writeStamp(bytes: Buffer, at: number, ticks: number): void {
  const low = ticks % 2 ** 30;
  bytes[at] = (byteAt(bytes, at) & 0xf1) | (Math.floor(ticks / 2 ** 30) << 1);
  bytes.writeUInt16BE(((low >> 15) << 1) | 1, at + 1);
  bytes.writeUInt16BE(((low & 0x7fff) << 1) | 1, at + 3);
}
