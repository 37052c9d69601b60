import { NULL_PID, PACKET_BYTES, pidAt } from "../packet.ts";
import type { Entry } from "./entry.ts";
import {
  after,
  hasPcr,
  isIntact,
  ptsAt,
  readPcr,
  readStamp,
  removePcr,
  startsUnit,
  TICKS_PER_MS,
} from "./fields.ts";
import type { Program } from "./layout.ts";
import { hasSoundFrames } from "./sound-header.ts";

/** More than a second at 640 kbit/s. */
const PACKETS_PER_TRACK = 512;
const MAX_PACKETS = 16 * PACKETS_PER_TRACK;
/** Sound that is further from the keyframe is of no use, or on another timeline. */
const MAX_DISTANCE = 2000 * TICKS_PER_MS;

/**
 * Keeps a source's latest packets of sound. An encoder sends sound later than its picture, so at a switch the old
 * source's ends early, and the new source may have sent what fills the hole before the switch was asked for.
 */
export class RecentSound {
  pcrPid: number = NULL_PID;
  pids: number[] = [];
  /** The chunk that the feed learnt last. */
  latestChunk: Buffer | undefined;
  #ring = Buffer.alloc(0);
  #count = 0;
  #pcr = Number.NaN;

  /** Forgets what it has kept. */
  follow(program: Program | undefined): void {
    this.pcrPid = program?.pcrPid ?? NULL_PID;
    this.pids = program?.tracks.filter(hasSoundFrames).map(({ pid }) => pid) ?? [];
    this.#count = 0;
    const bytes = Math.min(this.pids.length * PACKETS_PER_TRACK, MAX_PACKETS) * PACKET_BYTES;
    if (bytes > this.#ring.length) this.#ring = Buffer.alloc(bytes);
  }

  /** Takes a packet of the PCR's PID. What came before a step back belongs to another run of the encoder. */
  watchClock(chunk: Buffer, packet: number): void {
    if (!hasPcr(chunk, packet) || !isIntact(chunk, packet)) return;
    const pcr = readPcr(chunk, packet);
    if (after(pcr, this.#pcr) < 0) this.#count = 0;
    this.#pcr = pcr;
  }

  keep(chunk: Buffer, packet: number): void {
    chunk.copy(this.#ring, this.#place(this.#count++), packet, packet + PACKET_BYTES);
  }

  /** The packets that lead up to those which the entry holds, without PCRs. `chunk` is the last that it was given. */
  before(entry: Entry, chunk: Buffer): Buffer | undefined {
    // In a replay the feed is ahead of the entry, and some of this sound is still to come.
    if (chunk !== this.latestChunk) return undefined;
    let end = this.#count;
    for (let at = 0; at < entry.length; at += PACKET_BYTES) {
      if (this.pids.includes(pidAt(entry.bytes, at + 1))) end--;
    }
    const oldest = Math.max(0, this.#count - this.#ring.length / PACKET_BYTES);
    const packets: Buffer[] = [];
    /** For each track, the time of the earliest PES packet so far. NaN once one had none, or was out of line. */
    const earliest = new Map<number, number>();
    for (let index = end - 1; index >= oldest; index--) {
      const packet = Buffer.from(this.#ring.subarray(this.#place(index), this.#place(index) + PACKET_BYTES));
      const [pid, at] = [pidAt(packet, 1), ptsAt(packet, 0)];
      if (startsUnit(packet, 0)) {
        const pts = at < 0 ? Number.NaN : readStamp(packet, at);
        const leadsOn = after(earliest.get(pid) ?? pts, pts) >= 0;
        earliest.set(pid, leadsOn && Math.abs(after(pts, entry.pts)) < MAX_DISTANCE ? pts : Number.NaN);
      }
      if (hasPcr(packet, 0)) removePcr(packet, 0);
      if (!Number.isNaN(earliest.get(pid))) packets.push(packet);
    }
    return Buffer.concat(packets.reverse());
  }

  #place(index: number): number {
    return (index * PACKET_BYTES) % this.#ring.length;
  }
}
