const FIXED_HEADER_BYTES = 12;
const VERSION = 2;
const HAS_PADDING = 0x20;
const HAS_EXTENSION = 0x10;

/** RTCP may share the port. Its packet types fall where RTP has a marker and a reserved payload type. */
export function isRtcp(packet: Buffer, length: number): boolean {
  return length >= 8 && packet.readUInt8(0) >> 6 === VERSION && packet.readUInt8(1) >> 5 === 0b110;
}

/** Where the payload starts, past the contributing sources and the extension. -1 for what is not RTP. */
export function rtpPayloadStart(packet: Buffer, length: number): number {
  const flags = packet.readUInt8(0);
  if (length < FIXED_HEADER_BYTES || flags >> 6 !== VERSION) return -1;
  let start = FIXED_HEADER_BYTES + (flags & 0x0f) * 4;
  if (flags & HAS_EXTENSION) {
    if (start + 4 > length) return -1;
    start += 4 + packet.readUInt16BE(start + 2) * 4;
  }
  return start <= rtpPayloadEnd(packet, length) ? start : -1;
}

export function rtpPayloadEnd(packet: Buffer, length: number): number {
  return packet.readUInt8(0) & HAS_PADDING ? length - packet.readUInt8(length - 1) : length;
}
