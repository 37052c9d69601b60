import { PACKET_BYTES, PAYLOAD_BYTES, SYNC_BYTE, UNIT_START } from "../packet.ts";
import { crc32 } from "./sections.ts";

export function sealSection(section: Buffer, length: number): void {
  section.writeUInt32BE(crc32(section, length - 4), length - 4);
}

/** A PAT of one program, with the stream id and the version of `like`. */
export function patOf(number: number, pmtPid: number, like?: Buffer): Buffer {
  const section = Buffer.concat([Buffer.of(0, 0xb0, 13, 0, 1, 0xc1)], 16);
  like?.copy(section, 3, 3, 6);
  section.writeUInt16BE(number, 8);
  section.writeUInt16BE(0xe000 | pmtPid, 10);
  sealSection(section, section.length);
  return section;
}

/** The packets that carry a section, with their counters at zero. */
export function packetsOf(section: Buffer, pid: number): Buffer[] {
  const payload = Buffer.concat([Buffer.of(0), section]);
  return Array.from({ length: Math.ceil(payload.length / PAYLOAD_BYTES) }, (_, index) => {
    const packet = Buffer.alloc(PACKET_BYTES, 0xff);
    packet.set([SYNC_BYTE, (index === 0 ? UNIT_START : 0) | (pid >> 8), pid & 0xff, 0x10]);
    payload.copy(packet, 4, index * PAYLOAD_BYTES);
    return packet;
  });
}
