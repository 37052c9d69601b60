import { ADAPTATION, PACKET_BYTES, PAYLOAD_BYTES, SYNC_BYTE, UNIT_START } from "../packet.ts";
import { TICKS_PER_MS, wrap, writePcr, writeStamp } from "../splice/fields.ts";
import { nextPmt, type Track } from "../splice/layout.ts";
import { patOf } from "../tables/write.ts";
import type { Unit } from "./unit-reader.ts";

const PMT_PID = 0x1000;
const TABLES_EVERY = 100 * TICKS_PER_MS;
const PCR_EVERY = 20 * TICKS_PER_MS;
/** How long before its decoding time a frame is sent. One track may trail another by this much. */
const LEAD = 500 * TICKS_PER_MS;

const PAT = patOf(1, PMT_PID);
/** Of program 1, in the version before 0. */
const EMPTY_PMT = Buffer.of(2, 0xb0, 13, 0, 1, 0xff, 0, 0, 0xff, 0xff, 0xf0, 0, 0, 0, 0, 0);

function pesHeader({ kind, streamType }: Track, { pts, dts, data }: Unit): Buffer {
  const header = Buffer.alloc(pts === dts ? 14 : 19);
  const isPrivate = streamType === 6 || streamType >= 0x80;
  header.writeUInt32BE(kind === "video" ? 0x1e0 : isPrivate ? 0x1bd : 0x1c0);
  const length = header.length - 6 + data.length;
  header.writeUInt16BE(length > 0xffff ? 0 : length, 4);
  header.set([0x84, pts === dts ? 0x80 : 0xc0, header.length - 9, pts === dts ? 0x21 : 0x31], 6);
  writeStamp(header, 9, wrap(pts));
  if (pts !== dts) writeStamp(header.fill(0x11, 14), 14, wrap(dts));
  return header;
}

/** Writes frames as a transport stream of one program. Their times must run on, and may pass 33 bits. */
export class Muxer {
  readonly #counters = new Map<number, number>();
  #pmt: Buffer = EMPTY_PMT;
  #pcrPid = 0;
  #clock = Number.NEGATIVE_INFINITY;
  #tablesAt = Number.NEGATIVE_INFINITY;
  #pcrAt = Number.NEGATIVE_INFINITY;

  /** The first track carries the clock. */
  setTracks(tracks: readonly [Track, ...Track[]]): void {
    this.#pcrPid = tracks[0].pid;
    this.#pmt = nextPmt(this.#pmt, EMPTY_PMT, this.#pcrPid, tracks);
    this.#tablesAt = Number.NEGATIVE_INFINITY;
  }

  /** Returns the unit's packets, after the tables and the clock where they are due. */
  write(track: Track, unit: Unit, isKeyframe = false): Buffer {
    const parts: Buffer[] = [];
    this.#clock = Math.max(this.#clock, unit.dts - LEAD);
    if (isKeyframe || this.#clock - this.#tablesAt >= TABLES_EVERY) {
      this.#tablesAt = this.#clock;
      parts.push(this.#table(0, PAT), this.#table(PMT_PID, this.#pmt));
    }
    let flags = isKeyframe ? ADAPTATION.randomAccess : 0;
    const carriesClock = track.pid === this.#pcrPid;
    if (this.#clock - this.#pcrAt >= PCR_EVERY || (carriesClock && this.#clock > this.#pcrAt)) {
      this.#pcrAt = this.#clock;
      if (carriesClock) flags |= ADAPTATION.pcr;
      else parts.push(this.#packets(this.#pcrPid, Buffer.alloc(0), ADAPTATION.pcr));
    }
    parts.push(this.#packets(track.pid, Buffer.concat([pesHeader(track, unit), unit.data]), flags));
    return Buffer.concat(parts);
  }

  #table(pid: number, section: Buffer): Buffer {
    const payload = Buffer.alloc(Math.ceil((section.length + 1) / PAYLOAD_BYTES) * PAYLOAD_BYTES, 0xff);
    section.copy(payload.fill(0, 0, 1), 1);
    return this.#packets(pid, payload, 0);
  }

  /** `flags` go into the first packet's adaptation field. */
  #packets(pid: number, payload: Buffer, flags: number): Buffer {
    const flagBytes = flags & ADAPTATION.pcr ? 8 : flags ? 2 : 0;
    const bytes = Buffer.alloc(Math.ceil((flagBytes + payload.length) / PAYLOAD_BYTES) * PACKET_BYTES, 0xff);
    let counter = this.#counters.get(pid) ?? 15;
    for (let packet = 0, from = 0; packet < bytes.length; packet += PACKET_BYTES) {
      const size = Math.min(PAYLOAD_BYTES - (packet === 0 ? flagBytes : 0), payload.length - from);
      const adaptation = PAYLOAD_BYTES - size;
      if (size > 0) counter = (counter + 1) & 15;
      bytes[packet] = SYNC_BYTE;
      bytes.writeUInt16BE((packet === 0 && size > 0 ? UNIT_START << 8 : 0) | pid, packet + 1);
      bytes[packet + 3] = (adaptation > 0 ? 0x20 : 0) | (size > 0 ? 0x10 : 0) | counter;
      if (adaptation > 0) bytes[packet + 4] = adaptation - 1;
      if (adaptation > 1) bytes[packet + 5] = packet === 0 ? flags : 0;
      from += payload.copy(bytes, packet + 4 + adaptation, from, from + size);
    }
    if (flags & ADAPTATION.pcr) writePcr(bytes.fill(0x7e, 10, 11).fill(0, 11, 12), 0, wrap(this.#clock));
    this.#counters.set(pid, counter);
    return bytes;
  }
}
