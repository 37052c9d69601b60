import { WIDE_PACKET_BYTES } from "../framer.ts";
import { byteAt, hasPayload, PACKET_BYTES, pidAt, SYNC_BYTE } from "../packet.ts";
import { isIntact } from "../splice/fields.ts";
import { readProgram, type Track } from "../splice/layout.ts";
import { MIN_PMT_BYTES, MIN_SECTION_BYTES, parsePat, TABLE_ID } from "../tables/parse.ts";
import { SectionReader } from "../tables/sections.ts";
import { type Unit, UnitReader } from "./unit-reader.ts";

const SCRAMBLED = 0xc0;

export interface DemuxListener {
  /** Hears the program's tracks whenever they change, and returns those to read. */
  choose(tracks: readonly Track[]): readonly Track[];
  unit(track: Track, unit: Unit): void;
}

/** Takes the frames out of the first program of a transport stream, however its bytes are cut. */
export class Demuxer {
  readonly #listener: DemuxListener;
  readonly #patReader = new SectionReader((section, length) => this.#readPat(section.subarray(0, length)));
  readonly #pmtReader = new SectionReader((section, length) => this.#readPmt(section.subarray(0, length)));
  #readers = new Map<number, UnitReader>();
  #program: { number: number; pmtPid: number } | undefined;
  #pmt = Buffer.alloc(0);
  #rest = Buffer.alloc(0);
  #stride: number = PACKET_BYTES;

  constructor(listener: DemuxListener) {
    this.#listener = listener;
  }

  push(chunk: Buffer): void {
    const bytes = this.#rest.length > 0 ? Buffer.concat([this.#rest, chunk]) : chunk;
    let at = 0;
    while (at + this.#stride <= bytes.length) {
      const isPacket = bytes[at] === SYNC_BYTE && this.#isFollowed(bytes, at);
      if (isPacket && isIntact(bytes, at) && hasPayload(bytes, at)) this.#take(bytes, at);
      at += isPacket ? this.#stride : 1;
    }
    this.#rest = Buffer.from(bytes.subarray(at));
  }

  /** Hands on the units that are open, for when the stream has ended. */
  flush(): void {
    for (const reader of this.#readers.values()) reader.flush();
  }

  /** Whether the next packet starts where it should. Packets may have a trailer, and the stream may change. */
  #isFollowed(bytes: Buffer, at: number): boolean {
    if ((bytes[at + this.#stride] ?? SYNC_BYTE) === SYNC_BYTE) return true;
    const other = this.#stride === PACKET_BYTES ? WIDE_PACKET_BYTES : PACKET_BYTES;
    if (bytes[at + other] !== SYNC_BYTE) return false;
    this.#stride = other;
    return true;
  }

  #take(bytes: Buffer, packet: number): void {
    const pid = pidAt(bytes, packet + 1);
    if (pid === 0) this.#patReader.take(bytes, packet);
    else if (pid === this.#program?.pmtPid) this.#pmtReader.take(bytes, packet);
    else if (!(byteAt(bytes, packet + 3) & SCRAMBLED)) this.#readers.get(pid)?.take(bytes, packet);
  }

  #readPat(section: Buffer): void {
    if (section.length >= MIN_SECTION_BYTES && section[0] === TABLE_ID.pat && section[6] === 0)
      this.#program = parsePat(section)[0];
  }

  #readPmt(section: Buffer): void {
    const program = this.#program;
    if (section.length < MIN_PMT_BYTES || section[0] !== TABLE_ID.pmt) return;
    if (section.readUInt16BE(3) !== program?.number || section.equals(this.#pmt)) return;
    this.#pmt = Buffer.from(section);
    const { tracks } = readProgram(Buffer.alloc(0), this.#pmt, program.pmtPid);
    const stays = ({ track }: UnitReader) =>
      tracks.some(({ pid, codec }) => pid === track.pid && codec === track.codec);
    for (const reader of this.#readers.values()) if (!stays(reader)) reader.flush();
    const readerOf = (track: Track): [number, UnitReader] => {
      const old = this.#readers.get(track.pid);
      return [
        track.pid,
        old && stays(old) ? old : new UnitReader(track, (unit) => this.#listener.unit(track, unit)),
      ];
    };
    this.#readers = new Map(this.#listener.choose(tracks).map(readerOf));
  }
}
