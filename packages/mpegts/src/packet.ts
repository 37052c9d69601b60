export const PACKET_BYTES = 188;
export const SYNC_BYTE = 0x47;
export const NULL_PID = 0x1fff;
export const PAYLOAD_BYTES = PACKET_BYTES - 4;
export const UNIT_START = 0x40;

/** Buffer's own `readUInt8` checks its argument, which shows at this call rate. */
export const byteAt = (bytes: Uint8Array, at: number): number => bytes[at] ?? 0;

/** Reads the 13 bits of a PID that start at `at`. */
export const pidAt = (bytes: Uint8Array, at: number): number =>
  ((byteAt(bytes, at) & 0x1f) << 8) | byteAt(bytes, at + 1);

export const hasPayload = (bytes: Uint8Array, packet: number): boolean =>
  (byteAt(bytes, packet + 3) & 0x10) !== 0;

/** The size of the adaptation field with its length byte. Zero when there is none. */
export const adaptationBytes = (bytes: Uint8Array, packet: number): number =>
  byteAt(bytes, packet + 3) & 0x20 ? byteAt(bytes, packet + 4) + 1 : 0;

export const ADAPTATION = { discontinuity: 0x80, randomAccess: 0x40, pcr: 0x10 } as const;

export const adaptationFlags = (bytes: Uint8Array, packet: number): number =>
  adaptationBytes(bytes, packet) > 1 ? byteAt(bytes, packet + 5) : 0;
