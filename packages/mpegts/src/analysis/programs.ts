import { byteAt, NULL_PID, PACKET_BYTES } from "../packet.ts";
import {
  isCurrent,
  isSparse,
  MIN_SECTION_BYTES,
  type Pmt,
  parsePat,
  parsePmt,
  TABLE_ID,
} from "../tables/parse.ts";
import { SectionReader } from "../tables/sections.ts";
import { Deadline } from "./deadline.ts";
import type { StreamAnalysis } from "./stream-analysis.ts";

const PAT_PID = 0;
const TABLE_INTERVAL_MS = 500;
const PID_INTERVAL_MS = 5000;
const CHECK_EVERY_MS = 20;
const SCRAMBLED = 0xc0;
/** These bound the work and the snapshot for a stream that lists thousands. */
const MAX_PROGRAMS = 64;
const MAX_STREAMS = 32;
/** Reading a changed table costs as much as many packets do. Past this, a change waits for a later repetition. */
const TABLE_CHANGES = { atOnce: 200, perPacket: 1 / 200 };

interface Stream extends Readonly<Pmt["streams"][number]> {
  deadline: Deadline;
  checkedPackets: number;
  sampledPackets: number;
  bitsPerSecond: number;
}

interface Program {
  number: number;
  pmtPid: number;
  patSection: number;
  deadline: Deadline;
  pmtCrc?: number;
  pcrPid: number | null;
  streams: Stream[];
}

/** Follows the PAT and the PMTs, and counts the tables and PIDs that fail to come. */
export class Programs {
  readonly #errors: Pick<StreamAnalysis["errors"], "pat" | "pmt" | "pid">;
  readonly #packets = new Uint32Array(NULL_PID + 1);
  readonly #patDeadline = new Deadline(0);
  readonly #patCrcs = new Map<number, number>();
  readonly #patReader = new SectionReader((section, length) => this.#takePat(section, length));
  #pmtReaders = new Map<number, SectionReader>();
  /** The last packet's PID, unless it has tables. It spares a run of packets their look-ups. */
  #plainPid = -1;
  #programs: Program[] = [];
  /** On the stream's clock, as is `#checkedAt`. */
  #now = 0;
  #checkedAt = 0;
  #sampledAt: number;
  #changesLeft = TABLE_CHANGES.atOnce;
  /** A stream's clock may race, so the checks also wait for one packet for each program. */
  #packetsUntilCheck = 0;

  /** Whether a table has changed since this was last cleared. */
  hasChanged = false;

  constructor(errors: StreamAnalysis["errors"], sampledAt: number) {
    this.#errors = errors;
    this.#sampledAt = sampledAt;
  }

  take(pid: number, bytes: Buffer, packet: number, now: number): void {
    this.#packets[pid] = this.#packetsOf(pid) + 1;
    this.#changesLeft = Math.min(this.#changesLeft + TABLE_CHANGES.perPacket, TABLE_CHANGES.atOnce);
    if (pid === this.#plainPid) return;
    const reader = pid === PAT_PID ? this.#patReader : this.#pmtReaders.get(pid);
    this.#plainPid = reader ? -1 : pid;
    if (!reader) return;
    this.#now = now;
    if (byteAt(bytes, packet + 3) & SCRAMBLED) this.#errors[pid === PAT_PID ? "pat" : "pmt"]++;
    else reader.take(bytes, packet);
  }

  checkDeadlines(now: number, packets: number): void {
    this.#packetsUntilCheck -= packets;
    if (now - this.#checkedAt < CHECK_EVERY_MS || this.#packetsUntilCheck > 0) return;
    this.#packetsUntilCheck = this.#programs.length;
    this.#checkedAt = now;
    this.#errors.pat += this.#patDeadline.check(now, TABLE_INTERVAL_MS);
    for (const program of this.#programs) {
      this.#errors.pmt += program.deadline.check(now, TABLE_INTERVAL_MS);
      for (const stream of program.streams) {
        const packets = this.#packetsOf(stream.pid);
        if (packets !== stream.checkedPackets) stream.deadline.meet(now);
        else if (!isSparse(stream.codec)) this.#errors.pid += stream.deadline.check(now, PID_INTERVAL_MS);
        stream.checkedPackets = packets;
      }
    }
  }

  /** Forgives the time in which the stream could not be read. */
  resume(now: number): void {
    this.#patDeadline.meet(now);
    for (const { deadline, streams } of this.#programs) {
      deadline.meet(now);
      for (const stream of streams) stream.deadline.meet(now);
    }
  }

  restart(now: number): void {
    this.#programs = [];
    this.#pmtReaders.clear();
    this.#patCrcs.clear();
    this.resume(now);
  }

  sample(at: number): void {
    if (at <= this.#sampledAt) return;
    for (const stream of this.#programs.flatMap(({ streams }) => streams)) {
      const packets = (this.#packetsOf(stream.pid) - stream.sampledPackets) >>> 0;
      stream.bitsPerSecond = Math.round((packets * PACKET_BYTES * 8000) / (at - this.#sampledAt));
      stream.sampledPackets = this.#packetsOf(stream.pid);
    }
    this.#sampledAt = at;
  }

  snapshot(): StreamAnalysis["programs"] {
    return this.#programs.map(({ number, pmtPid, pcrPid, streams }) => ({
      number,
      pmtPid,
      pcrPid,
      streams: streams.map(({ pid, streamType, codec, bitsPerSecond }) => ({
        pid,
        streamType,
        codec,
        bitsPerSecond,
      })),
    }));
  }

  absentPids(): number[] {
    const awaited = this.#programs.flatMap(({ pmtPid, deadline, streams }) => [
      { pid: pmtPid, deadline },
      ...streams,
    ]);
    const lapsed = [{ pid: PAT_PID, deadline: this.#patDeadline }, ...awaited].filter(
      ({ deadline }) => deadline.isLapsed,
    );
    return [...new Set(lapsed.map(({ pid }) => pid))];
  }

  #mayChange(): boolean {
    if (this.#changesLeft < 1) return false;
    this.#changesLeft--;
    this.hasChanged = true;
    return true;
  }

  #packetsOf(pid: number): number {
    return this.#packets[pid] ?? 0;
  }

  #takePat(section: Buffer, length: number): void {
    if (section[0] !== TABLE_ID.pat || length < MIN_SECTION_BYTES) {
      this.#errors.pat++;
      return;
    }
    this.#errors.pat += this.#patDeadline.check(this.#now, TABLE_INTERVAL_MS);
    this.#patDeadline.meet(this.#now);
    const patSection = byteAt(section, 6);
    const crc = section.readInt32BE(length - 4);
    if (!isCurrent(section) || this.#patCrcs.get(patSection) === crc || !this.#mayChange()) return;
    this.#patCrcs.set(patSection, crc);

    const listed = parsePat(section.subarray(0, length))
      .slice(0, MAX_PROGRAMS)
      .map(({ number, pmtPid }) => {
        const known = this.#programs.find(
          (program) => program.number === number && program.pmtPid === pmtPid,
        );
        if (known) return Object.assign(known, { patSection });
        return { number, pmtPid, patSection, deadline: new Deadline(this.#now), pcrPid: null, streams: [] };
      });
    const lastSection = byteAt(section, 7);
    const others = this.#programs.filter(
      (other) => other.patSection !== patSection && other.patSection <= lastSection,
    );
    this.#programs = [...others, ...listed].slice(0, MAX_PROGRAMS);
    this.#pmtReaders = new Map(this.#programs.map(({ pmtPid }) => [pmtPid, this.#pmtReader(pmtPid)]));
  }

  #pmtReader(pid: number): SectionReader {
    return (
      this.#pmtReaders.get(pid) ?? new SectionReader((section, length) => this.#takePmt(pid, section, length))
    );
  }

  #takePmt(pid: number, section: Buffer, length: number): void {
    if (section[0] !== TABLE_ID.pmt || length < MIN_SECTION_BYTES) return;
    const number = section.readUInt16BE(3);
    const program = this.#programs.find((known) => known.pmtPid === pid && known.number === number);
    if (!program) return;
    this.#errors.pmt += program.deadline.check(this.#now, TABLE_INTERVAL_MS);
    program.deadline.meet(this.#now);
    const crc = section.readInt32BE(length - 4);
    if (!isCurrent(section) || program.pmtCrc === crc || !this.#mayChange()) return;

    const { pcrPid, streams } = parsePmt(section.subarray(0, length));
    program.pmtCrc = crc;
    program.pcrPid = pcrPid;
    const before = new Map(program.streams.map((stream) => [stream.pid, stream]));
    program.streams = streams.slice(0, MAX_STREAMS).map(({ pid, streamType, codec }) => {
      const packets = this.#packetsOf(pid);
      const {
        deadline = new Deadline(this.#now),
        checkedPackets = packets,
        sampledPackets = packets,
        bitsPerSecond = 0,
      } = before.get(pid) ?? {};
      return { pid, streamType, codec, deadline, checkedPackets, sampledPackets, bitsPerSecond };
    });
  }
}
