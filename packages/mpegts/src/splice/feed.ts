import { byteAt, NULL_PID, PACKET_BYTES, pidAt } from "../packet.ts";
import { isUsableTable, MIN_PMT_BYTES, parsePat, TABLE_ID } from "../tables/parse.ts";
import { SectionReader } from "../tables/sections.ts";
import { isIntact, isPackets, startsUnit } from "./fields.ts";
import { KeyframeFinder } from "./keyframe.ts";
import { type Layout, leadTrack, type Program, readProgram } from "./layout.ts";
import { RecentSound } from "./recent-sound.ts";

const ROLE = { none: 0, table: 1, track: 2, keptSound: 3 } as const;
const MAX_PROGRAMS = 64;
/** Reading a changed table costs as much as many packets do. Past this, a change waits for a later repetition. */
const TABLE_CHANGES = { atOnce: 20, perPacket: 1 / 200 };
/** A few damaged packets or chunks say nothing about the stream. */
const ODD_RUN = 16;
/** A scrambled stream may leave some of its tracks clear. */
const CLEAR_RUN = 4096;

interface H264Reading {
  pid: number;
  finder: KeyframeFinder;
  isReading: boolean;
}

const isSame = (known: Buffer | undefined, section: Buffer, length: number): boolean =>
  known?.length === length && known.readInt32BE(length - 4) === section.readInt32BE(length - 4);

/** One source of a splicer. It learns the source's tables, so that a switch does not have to wait for them. */
export class Feed {
  /** Whether its last keyframe was H.264 but no IDR frame, so that a splice would not start clean. */
  hasOpenGops = false;
  /** For the splicer. */
  readonly recentSound = new RecentSound();
  readonly #roles = new Uint8Array(NULL_PID + 1);
  readonly #readers = new Map<number, SectionReader>();
  readonly #isFiller: boolean;
  #pat: Buffer | undefined;
  #listed: ReturnType<typeof parsePat> = [];
  #program: Program | undefined;
  #h264: H264Reading | undefined;
  #isMultiplex = false;
  #changesLeft = 0;
  #noiseRun = 0;
  #scrambledPackets = 0;
  #clearRun = 0;

  /** A filler stands in for a source, as a slate does, and changes no table unless its codecs differ. */
  constructor({ isFiller = false } = {}) {
    this.#isFiller = isFiller;
    this.restart();
  }

  get layout(): Layout {
    if (this.#noiseRun >= ODD_RUN) return "not_transport_stream";
    if (this.#isMultiplex) return "multiplex";
    if (this.#scrambledPackets >= ODD_RUN) return "scrambled";
    return this.#program ?? "no_tables";
  }

  /** Reads a chunk from a `Framer`. Give it every chunk of the source, on air or not. */
  learn(chunk: Buffer): void {
    this.#noiseRun = isPackets(chunk) ? 0 : this.#noiseRun + 1;
    if (this.#noiseRun > 0) return;
    const { recentSound } = this;
    recentSound.latestChunk = chunk;
    const earned = (chunk.length / PACKET_BYTES) * TABLE_CHANGES.perPacket;
    this.#changesLeft = Math.min(this.#changesLeft + earned, TABLE_CHANGES.atOnce);
    for (let at = 0; at < chunk.length; at += PACKET_BYTES) {
      const pid = pidAt(chunk, at + 1);
      const role = this.#roles[pid];
      if (byteAt(chunk, at + 3) & 0x20 && pid === recentSound.pcrPid) recentSound.watchClock(chunk, at);
      if (role === ROLE.none || !isIntact(chunk, at)) continue;
      if (role === ROLE.table) this.#readers.get(pid)?.take(chunk, at);
      else this.#countScrambling(byteAt(chunk, at + 3) >= 0x80);
      if (role === ROLE.keptSound) recentSound.keep(chunk, at);
      if (pid === this.#h264?.pid && this.#scrambledPackets === 0) this.#readFrame(this.#h264, chunk, at);
    }
  }

  /** Forgets the tables, for a new sender. */
  restart(): void {
    this.#pat = undefined;
    this.#program = undefined;
    this.#changesLeft = TABLE_CHANGES.atOnce;
    this.#noiseRun = 0;
    this.#scrambledPackets = 0;
    this.#list([]);
  }

  #readFrame(video: H264Reading, chunk: Buffer, at: number): void {
    if (!video.isReading && !startsUnit(chunk, at)) return;
    const isKeyframe = video.finder.read(chunk, at);
    video.isReading = isKeyframe === undefined;
    if (isKeyframe) this.hasOpenGops = !video.finder.resetsDecoder;
  }

  #countScrambling(isScrambled: boolean): void {
    if (isScrambled) {
      this.#scrambledPackets++;
      this.#clearRun = 0;
    } else if (this.#scrambledPackets > 0 && ++this.#clearRun > CLEAR_RUN) this.#scrambledPackets = 0;
  }

  #list(listed: ReturnType<typeof parsePat>): void {
    this.#listed = listed;
    this.#isMultiplex = listed.length > MAX_PROGRAMS;
    this.#readers.clear();
    for (const pid of [0, ...listed.slice(0, MAX_PROGRAMS).map(({ pmtPid }) => pmtPid)]) {
      this.#readers.set(pid, new SectionReader((section, length) => this.#takeTable(pid, section, length)));
    }
    this.#assignRoles();
  }

  #assignRoles(): void {
    const lead = this.#program && leadTrack(this.#program);
    this.#h264 =
      lead?.codec === "h264"
        ? { pid: lead.pid, finder: new KeyframeFinder(lead), isReading: false }
        : undefined;
    this.hasOpenGops = false;
    this.#roles.fill(ROLE.none);
    for (const { pid } of this.#program?.tracks ?? []) this.#roles[pid] = ROLE.track;
    this.recentSound.follow(this.#program);
    for (const pid of this.recentSound.pids) this.#roles[pid] = ROLE.keptSound;
    for (const pid of this.#readers.keys()) this.#roles[pid] = ROLE.table;
  }

  #takeTable(pid: number, section: Buffer, length: number): void {
    if (!isUsableTable(section, length) || this.#changesLeft < 1) return;
    if (pid === 0 && section[0] === TABLE_ID.pat) this.#takePat(section, length);
    else if (section[0] === TABLE_ID.pmt && length >= MIN_PMT_BYTES) this.#takePmt(pid, section, length);
  }

  #takePat(section: Buffer, length: number): void {
    if (section[6] !== 0 || isSame(this.#pat, section, length)) return;
    this.#changesLeft--;
    const pat = Buffer.from(section.subarray(0, length));
    const listed = parsePat(pat);
    const known = this.#program;
    const stays = listed.some(({ number, pmtPid }) => number === known?.number && pmtPid === known.pmtPid);
    this.#pat = pat;
    this.#program = known && stays ? { ...known, pat } : undefined;
    this.#list(listed);
  }

  /** A program counts once its PMT comes: a PAT often lists programs that were filtered out. */
  #takePmt(pid: number, section: Buffer, length: number): void {
    if (!this.#pat || this.#isMultiplex || isSame(this.#program?.pmt, section, length)) return;
    const number = section.readUInt16BE(3);
    if (!this.#listed.some((listed) => listed.number === number && listed.pmtPid === pid)) return;
    this.#changesLeft--;
    this.#isMultiplex = this.#program !== undefined && this.#program.number !== number;
    const program = readProgram(this.#pat, Buffer.from(section.subarray(0, length)), pid);
    this.#program = this.#isFiller ? { ...program, isFiller: true } : program;
    this.#assignRoles();
  }
}
