import { MAX_CHUNK_BYTES } from "../framer.ts";
import { ADAPTATION, byteAt, hasPayload, NULL_PID, PACKET_BYTES, pidAt } from "../packet.ts";
import { SectionReader } from "../tables/sections.ts";
import { sealSection } from "../tables/write.ts";
import type { Entry } from "./entry.ts";
import {
  after,
  hasPcr,
  isIntact,
  isPackets,
  readPcr,
  removePcr,
  startsUnit,
  TICKS_PER_MS,
  wrap,
  writePcr,
} from "./fields.ts";
import { FIRST_FREE_PID, leadTrack, type Program, type Track } from "./layout.ts";
import type { Output } from "./output.ts";
import { mapProgram } from "./plan.ts";
import { SoundCutter } from "./sound-cutter.ts";
import { hasSoundFrames } from "./sound-header.ts";
import { SplitHeader } from "./split-header.ts";
import { type Offsets, soundStart } from "./timing.ts";
import { TrackRewriter } from "./track-rewriter.ts";

const TIME_TABLES_PID = 0x14;
const MAX_HELD = 5000 * TICKS_PER_MS;
const CUE = { tableId: 0xfc, minBytes: 20 };

type PacketHandler = (bytes: Buffer, packet: number) => void;

/** Sends a source's program as the one that takers know. */
export class Rewriter {
  /** What takers get. */
  program: Program;
  source: Program;
  readonly #output: Output;
  readonly #offsets: Offsets;
  #handlers = new Map<number, PacketHandler>();
  /** By their PID in the source, their PID for takers, and their codec. */
  #tracks = new Map<string, PacketHandler>();
  #isPictureHeld: boolean;
  #isClockJoined = false;
  /** Whether the packet at hand has a PCR that has not been sent. */
  #isPcrOwed = false;
  /** Whether the source's PCR is in the track that lands on the takers' PCR PID. */
  #isPcrInPlace = false;

  /** Sends the tables, and what the entry holds. If it has no keyframe yet, the picture waits for `openPicture`. */
  constructor(output: Output, known: Program, entry: Entry, offsets: Offsets) {
    this.#output = output;
    this.#offsets = offsets;
    this.program = known;
    this.source = entry.program;
    this.#isPictureHeld = !entry.isFound;
    this.follow(entry.program, entry);
    if (entry.earlierSound) this.push(entry.earlierSound);
    if (entry.isFound) this.push(entry.bytes.subarray(0, entry.length));
    else output.flush();
  }

  /** Starts the picture at the entry's keyframe. The other tracks and the clock have gone ahead of it. */
  openPicture(entry: Entry): void {
    this.#isPictureHeld = false;
    this.follow(this.source, entry);
    const pid = entry.lead?.pid ?? -1;
    for (let at = 0; at < entry.length; at += PACKET_BYTES) {
      if (pidAt(entry.bytes, at + 1) === pid) this.#handlers.get(pid)?.(entry.bytes, at);
    }
    this.#output.flush();
  }

  /** Takes up the source's tables. The tracks that they leave as they were run on undisturbed. */
  follow(source: Program, entry?: Entry): void {
    const { program, pids } = mapProgram(this.program, source);
    const output = this.#output;
    const sendPat = (): void => output.sendSection(0, program.pat);
    const sendPmt = (): void => output.sendSection(program.pmtPid, program.pmt);
    const running = this.#tracks;
    this.program = program;
    this.source = source;
    this.#isPcrInPlace = pids.get(source.pcrPid) === program.pcrPid;
    this.#tracks = new Map();
    this.#handlers = new Map([
      [NULL_PID, (bytes, packet) => this.#copy(bytes, packet)],
      [0, (bytes, packet) => startsUnit(bytes, packet) && sendPat()],
      [source.pmtPid, (bytes, packet) => startsUnit(bytes, packet) && sendPmt()],
    ]);
    // Service information names the stream and the program, so it holds only where those are the same.
    const isSameService =
      !source.isFiller &&
      source.number === program.number &&
      source.pat.compare(program.pat, 3, 5, 3, 5) === 0;
    for (let pid = 0x10; pid < FIRST_FREE_PID; pid++) {
      const isUsed =
        pid === source.pmtPid || pid === program.pmtPid || program.tracks.some((track) => track.pid === pid);
      if (!isUsed && (isSameService || pid === TIME_TABLES_PID))
        this.#handlers.set(pid, this.#renumberer(pid));
    }
    for (const track of source.tracks) {
      const pid = pids.get(track.pid);
      if (pid === undefined || (this.#isPictureHeld && track === leadTrack(source))) continue;
      const key = `${track.pid} ${pid} ${track.codec}`;
      const isKeyed = track.pid === entry?.lead?.pid && track.kind === "video" && !Number.isNaN(entry.pts);
      const keyframePts = isKeyed ? wrap(entry.pts + this.#offsets.pts) : undefined;
      const handler = running.get(key) ?? this.#trackHandler({ ...track, pid }, keyframePts, entry);
      this.#tracks.set(key, handler);
      this.#handlers.set(track.pid, handler);
    }
    sendPat();
    sendPmt();
  }

  push(chunk: Buffer): void {
    if (!isPackets(chunk)) return;
    const output = this.#output;
    const fits = chunk.length <= MAX_CHUNK_BYTES;
    const bytes = fits ? output.bytes : chunk;
    const start = fits ? output.load(chunk) : 0;
    for (let at = start; at < start + chunk.length; at += PACKET_BYTES) {
      if (!isIntact(bytes, at)) continue;
      const pid = pidAt(bytes, at + 1);
      this.#isPcrOwed = pid === this.source.pcrPid && pid !== NULL_PID && hasPcr(bytes, at);
      // On another PID, the PCR goes first: no time in the packet may reach takers before its clock.
      if (this.#isPcrOwed && !this.#isPcrInPlace) this.#sendPcr(bytes, at);
      this.#handlers.get(pid)?.(bytes, at);
      if (this.#isPcrOwed) this.#sendPcr(bytes, at);
    }
    output.flush();
  }

  #copy(bytes: Buffer, packet: number): void {
    this.#output.draft(bytes, packet);
    this.#output.keep();
  }

  #renumberer(pid: number): PacketHandler {
    const output = this.#output;
    return (bytes, packet) => {
      if (!hasPayload(bytes, packet)) return;
      const at = output.draft(bytes, packet);
      output.bytes[at + 3] = (byteAt(bytes, packet + 3) & 0xf0) | ((output.trail(pid).counter + 1) & 0x0f);
      output.keep();
    };
  }

  /** A cue goes whole or not at all, and its times move with the picture's. */
  #cueHandler(pid: number): PacketHandler {
    const reader = new SectionReader((section, length) => {
      if (section[0] === CUE.tableId && length >= CUE.minBytes) {
        const adjustment = wrap(
          (byteAt(section, 4) & 1) * 2 ** 32 + section.readUInt32BE(5) + this.#offsets.pts,
        );
        section[4] = (byteAt(section, 4) & 0xfe) | Math.floor(adjustment / 2 ** 32);
        section.writeUInt32BE(adjustment % 2 ** 32, 5);
        sealSection(section, length);
      }
      this.#output.sendSection(pid, section, length);
    });
    return (bytes, packet) => reader.take(bytes, packet);
  }

  #trackHandler(track: Track, keyframePts?: number, entry?: Entry): PacketHandler {
    if (track.codec === "scte_35") return this.#cueHandler(track.pid);
    const output = this.#output;
    const rewriter = new TrackRewriter(track, output.trail(track.pid), this.#offsets.pts, keyframePts);
    const send: PacketHandler = (bytes, packet) => {
      const at = output.draft(bytes, packet);
      if (!rewriter.rewrite(output.bytes, at)) return;
      if (this.#isPcrOwed && hasPcr(output.bytes, at)) this.#movePcr(at);
      else if (hasPcr(output.bytes, at)) removePcr(output.bytes, at);
      output.keep();
    };
    const header = new SplitHeader(hasSoundFrames(track) ? this.#soundHandler(track, send, entry) : send);
    return (bytes, packet) => header.take(bytes, packet);
  }

  #soundHandler({ pid }: Track, send: PacketHandler, entry?: Entry): PacketHandler {
    const { pcr, pts } = this.#offsets;
    const start = soundStart(this.#output, this.program, pid, (entry?.pcr ?? Number.NaN) + pcr);
    const cutter = new SoundCutter(wrap(start - pts), send);
    return (bytes, packet) => cutter.take(bytes, packet);
  }

  #sendPcr(bytes: Buffer, packet: number): void {
    const output = this.#output;
    const { pcrPid } = this.program;
    const flags = byteAt(bytes, packet + 5) & (ADAPTATION.pcr | ADAPTATION.discontinuity);
    const at = output.draftEmpty(pcrPid, output.trail(pcrPid).counter, flags);
    for (let index = 6; index < 12; index++) output.bytes[at + index] = byteAt(bytes, packet + index);
    this.#movePcr(at);
    output.keep();
  }

  #movePcr(at: number): void {
    const { bytes } = this.#output;
    let pcr = wrap(readPcr(bytes, at) + this.#offsets.pcr);
    if (!this.#isClockJoined) {
      // What was held while the old source finished goes out at once, so its PCRs close up.
      const last = this.#output.trail(this.program.pcrPid);
      const isBehind = after(pcr, last.pcr) <= 0 && after(pcr, last.pcr) > -MAX_HELD;
      if (isBehind) pcr = wrap(last.pcr + 1);
      else this.#isClockJoined = true;
      bytes[at + 5] = byteAt(bytes, at + 5) & ~ADAPTATION.discontinuity;
    }
    writePcr(bytes, at, pcr);
    this.#isPcrOwed = false;
  }
}
