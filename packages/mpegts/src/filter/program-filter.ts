import { type ChunkSink, MAX_CHUNK_BYTES } from "../framer.ts";
import {
  ADAPTATION,
  adaptationFlags,
  byteAt,
  hasPayload,
  NULL_PID,
  PACKET_BYTES,
  pidAt,
  SYNC_BYTE,
} from "../packet.ts";
import { isUsableTable, MIN_PMT_BYTES, parsePat, TABLE_ID } from "../tables/parse.ts";
import { SectionReader } from "../tables/sections.ts";
import { packetsOf, patOf } from "../tables/write.ts";
import { pidsOf } from "./program-pids.ts";

const ROLE = { none: 0, pat: 1, pmt: 2, track: 3, clock: 4 } as const;
/** 4,000 programs. */
const MAX_PAT_SECTIONS = 16;
const PCR_END = 12;

const isSame = (known: Buffer | undefined, section: Buffer): boolean => known?.equals(section) === true;

/**
 * Takes one program out of a multiplex: a PAT that lists it alone, its PMT, its clock and its tracks. Tables keep
 * the counters that they came with, so two copies of a multiplex give two copies of the program.
 */
export class ProgramFilter {
  readonly number: number;
  readonly #sink: ChunkSink;
  readonly #roles = new Uint8Array(NULL_PID + 1);
  readonly #seen = new Uint8Array(NULL_PID + 1);
  readonly #chunk = Buffer.alloc(MAX_CHUNK_BYTES);
  readonly #patSections = new Map<number, Buffer>();
  #length = 0;
  #time = 0;
  #listed: ReturnType<typeof parsePat> = [];
  #patReader = this.#reader((section) => this.#takePat(section));
  #pmtReader = this.#reader((section) => this.#takePmt(section));
  #pat: Buffer | undefined;
  #pmt: Buffer | undefined;
  #pmtPid: number | undefined;
  /** Where other programs' PMTs share the PID, this one's is sent by itself. */
  #sharesPmtPid = false;
  #pmtCounter = 0;

  constructor(number: number, sink: ChunkSink) {
    this.number = number;
    this.#sink = sink;
    this.#assignRoles();
  }

  /** The programs that the PAT lists and whose PMT has come. Null until there is a PAT. */
  get present(): number[] | null {
    if (this.#patSections.size === 0) return null;
    return this.#listed.filter(({ pmtPid }) => this.#seen[pmtPid]).map(({ number }) => number);
  }

  /** Takes a chunk from a `Framer`. What it keeps is handed on seven packets at a time. */
  push(chunk: Buffer, time: number): void {
    this.#time = time;
    for (let at = 0; at + PACKET_BYTES <= chunk.length && chunk[at] === SYNC_BYTE; at += PACKET_BYTES) {
      const pid = pidAt(chunk, at + 1);
      const role = this.#roles[pid];
      this.#seen[pid] = 1;
      if (role === ROLE.track) this.#keep(chunk, at);
      else if (role === ROLE.clock) this.#keepClock(chunk, at);
      else if (role === ROLE.pmt) {
        if (!this.#sharesPmtPid) this.#keep(chunk, at);
        this.#pmtReader.take(chunk, at);
      } else if (role === ROLE.pat) {
        this.#patReader.take(chunk, at);
        if (this.#pat && hasPayload(chunk, at)) this.#keep(this.#pat, 0, byteAt(chunk, at + 3));
      }
    }
  }

  /** Hands on the packets that wait for more. */
  flush(): void {
    const length = this.#length;
    this.#length = 0;
    if (length > 0) this.#sink(this.#chunk.subarray(0, length), this.#time);
  }

  /** Forgets the tables, for a new sender. */
  restart(): void {
    this.flush();
    this.#patSections.clear();
    this.#seen.fill(0);
    this.#list();
  }

  #reader(take: (section: Buffer) => void): SectionReader {
    return new SectionReader((section, length) => {
      if (isUsableTable(section, length)) take(section.subarray(0, length));
    });
  }

  #keep(from: Buffer, packet: number, counter?: number): void {
    const at = this.#length;
    this.#length += from.copy(this.#chunk, at, packet, packet + PACKET_BYTES);
    if (counter !== undefined) this.#chunk[at + 3] = 0x10 | (counter & 0x0f);
    if (this.#length === MAX_CHUNK_BYTES) this.flush();
  }

  /** The clock may ride on another program's video, which is left behind. */
  #keepClock(chunk: Buffer, at: number): void {
    const flags = adaptationFlags(chunk, at) & (ADAPTATION.pcr | ADAPTATION.discontinuity);
    if (!(flags & ADAPTATION.pcr)) return;
    const packet = Buffer.alloc(PACKET_BYTES, 0xff);
    chunk.copy(packet, 0, at, at + PCR_END);
    packet.set([byteAt(chunk, at + 1) & 0x9f, byteAt(chunk, at + 2), 0x20, PACKET_BYTES - 5, flags], 1);
    this.#keep(packet, 0);
  }

  #takePat(section: Buffer): void {
    const [index, last] = [byteAt(section, 6), byteAt(section, 7)];
    if (section[0] !== TABLE_ID.pat || index >= MAX_PAT_SECTIONS) return;
    if (isSame(this.#patSections.get(index), section)) return;
    for (const known of this.#patSections.keys()) if (known > last) this.#patSections.delete(known);
    this.#patSections.set(index, Buffer.from(section));
    this.#list(section);
  }

  #list(pat?: Buffer): void {
    this.#listed = [...this.#patSections.values()].flatMap(parsePat);
    const pmtPid = this.#listed.find(({ number }) => number === this.number)?.pmtPid;
    this.#pat = pat && pmtPid ? packetsOf(patOf(this.number, pmtPid, pat), 0)[0] : undefined;
    this.#sharesPmtPid = this.#listed.filter((program) => program.pmtPid === pmtPid).length > 1;
    if (pmtPid === this.#pmtPid) return;
    // A PMT that only moves leaves its tracks on air meanwhile.
    if (!pmtPid) this.#pmt = undefined;
    this.#pmtPid = pmtPid;
    this.#pmtReader = this.#reader((section) => this.#takePmt(section));
    this.#assignRoles();
  }

  #takePmt(section: Buffer): void {
    const isOwn = section[0] === TABLE_ID.pmt && section.readUInt16BE(3) === this.number;
    if (!isOwn || section.length < MIN_PMT_BYTES) return;
    const packets = this.#sharesPmtPid ? packetsOf(section, this.#pmtPid ?? NULL_PID) : [];
    for (const packet of packets) this.#keep(packet, 0, this.#pmtCounter++);
    if (isSame(this.#pmt, section)) return;
    this.#pmt = Buffer.from(section);
    this.#assignRoles();
  }

  #assignRoles(): void {
    const roles = this.#roles.fill(ROLE.none);
    if (this.#pmt) roles[pidAt(this.#pmt, 8)] = ROLE.clock;
    for (const pid of this.#pmt ? pidsOf(this.#pmt) : []) roles[pid] = ROLE.track;
    if (this.#pmtPid) roles[this.#pmtPid] = ROLE.pmt;
    roles[0] = ROLE.pat;
    roles[NULL_PID] = ROLE.none;
  }
}
