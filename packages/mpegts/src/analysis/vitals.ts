import { byteAt, hasPayload, UNIT_START } from "../packet.ts";
import { payloadAt, pesAt, startsUnit } from "../splice/fields.ts";
import { FIRST_FREE_PID, kindOf } from "../splice/layout.ts";
import { TABLE_ID } from "../tables/parse.ts";
import { Damage } from "./damage.ts";
import { Pulse } from "./pulse.ts";
import type { StreamAnalysis } from "./stream-analysis.ts";

/** A longer wait is the whole stream's, and says nothing of one track. */
const MAX_STEP_MS = 250;
const CHECK_EVERY_MS = 50;
const MAX_TRACKS = 256;
const PROGRAM_GUIDE_PID = 0x12;

/** What is wrong with a stream that advances, and what it still has. */
export interface Condition {
  /** Audio and video tracks that have stopped while others go on. */
  readonly missingPids: readonly number[];
  /** Whether it keeps losing packets. */
  readonly isDamaged: boolean;
  readonly hasVideo: boolean;
  readonly hasAudio: boolean;
}

function kindByStreamId(bytes: Buffer, packet: number): Pulse["kind"] | undefined {
  const pes = pesAt(bytes, packet);
  const id = pes < 0 ? 0 : byteAt(bytes, pes + 3);
  if (id >> 4 === 0xe) return "video";
  return id >> 5 === 0b110 ? "audio" : undefined;
}

/** Judges a stream by its audio and video. It needs no tables, and a stream without either is judged by its data. */
export class Vitals {
  condition: Condition = { missingPids: [], isDamaged: false, hasVideo: false, hasAudio: false };
  pictureDueAt = Number.POSITIVE_INFINITY;
  readonly #damage = new Damage();
  #tracks = new Map<number, Pulse>();
  #tablePids = new Set<number>();
  /** Whether the tables list streams, none of which is audio or video. Such data may pause for minutes. */
  #isDataOnly = false;
  /** A clock that runs only while the stream advances. */
  #now = 0;
  #advancedAt = Number.POSITIVE_INFINITY;
  #checkedAt = 0;
  #hasAdvanced = false;
  /** The PID that last moved the chunk at hand on. Most packets only go on with its frame, and need no look. */
  #advancedPid = -1;
  /** A video track that the chunk at hand has moved on. */
  #picture: Pulse | undefined;

  /** Takes up the tables. A track that they list as before keeps its record. */
  list(programs: StreamAnalysis["programs"]): void {
    const tracks = new Map<number, Pulse>();
    for (const { number, streams } of programs) {
      for (const { pid, codec } of streams) {
        const [kind, known] = [kindOf(codec), this.#tracks.get(pid)];
        if (kind === "data" || tracks.size === MAX_TRACKS || tracks.has(pid)) continue;
        const stays = known?.kind === kind && known.program === number;
        tracks.set(pid, stays ? known : new Pulse(kind, number, this.#now));
      }
    }
    this.#tracks = tracks;
    if (![...tracks.values()].some(({ kind }) => kind === "video"))
      this.pictureDueAt = Number.POSITIVE_INFINITY;
    this.#tablePids = new Set(programs.map(({ pmtPid }) => pmtPid));
    this.#isDataOnly = programs.some(({ streams }) => streams.length > 0);
  }

  /** Takes an intact packet that is no padding. `isBroken` says that one before it was lost. */
  take(pid: number, bytes: Buffer, packet: number, isBroken: boolean): void {
    const isNothingNew = pid === this.#advancedPid && !isBroken && !(byteAt(bytes, packet + 1) & UNIT_START);
    if (!isNothingNew && hasPayload(bytes, packet)) this.#read(pid, bytes, packet, isBroken);
  }

  #read(pid: number, bytes: Buffer, packet: number, isBroken: boolean): void {
    const track = this.#tracks.get(pid) ?? this.#discover(pid, bytes, packet);
    // Many muxers are careless with the counters of their tables, and no viewer sees it.
    const isContent = track !== undefined || (this.#tracks.size === 0 && this.#isData(pid, bytes, packet));
    if (isBroken && isContent) this.#damage.note(this.#now);
    const advances = track
      ? track.take(bytes, packet, this.#now)
      : isContent || (this.#tracks.size === 0 && this.#isDataOnly);
    this.#advancedPid = advances ? pid : -1;
    if (!advances) return;
    this.#hasAdvanced = true;
    if (track?.kind === "video") this.#picture = track;
  }

  takeDamaged(): void {
    this.#damage.note(this.#now);
  }

  /** Bytes that are no transport stream may well play. After audio or video, they are damage. */
  takeNoise(): void {
    this.#hasAdvanced = true;
    if (this.#tracks.size > 0) this.takeDamaged();
  }

  /** Ends a chunk, and tells whether it moved the stream on. */
  settle(time: number): boolean {
    if (!this.#hasAdvanced) return false;
    this.#hasAdvanced = false;
    if (this.#picture) this.pictureDueAt = time + this.#picture.allowedMs;
    this.#picture = undefined;
    this.#advancedPid = -1;
    // Judged by the clock as the chunk found it, so that its own packets are never late.
    if (this.#now - this.#checkedAt >= CHECK_EVERY_MS) this.#check();
    this.#now += Math.min(Math.max(time - this.#advancedAt, 0), MAX_STEP_MS);
    this.#advancedAt = time;
    return true;
  }

  forgiveGap(): void {
    this.pictureDueAt = Number.POSITIVE_INFINITY;
    for (const track of this.#tracks.values()) track.forgive(this.#now);
  }

  #isData(pid: number, bytes: Buffer, packet: number): boolean {
    const payload = payloadAt(bytes, packet);
    // A PMT may come before the PAT that names it has been read.
    if (startsUnit(bytes, packet) && bytes[payload] === 0 && bytes[payload + 1] === TABLE_ID.pmt)
      return false;
    return pid >= FIRST_FREE_PID ? !this.#tablePids.has(pid) : pid === PROGRAM_GUIDE_PID;
  }

  #discover(pid: number, bytes: Buffer, packet: number): Pulse | undefined {
    const kind = kindByStreamId(bytes, packet);
    if (!kind) return undefined;
    const track = new Pulse(kind, undefined, this.#now);
    if (this.#tracks.size < MAX_TRACKS) this.#tracks.set(pid, track);
    return track;
  }

  #check(): void {
    this.#checkedAt = this.#now;
    this.#damage.check(this.#now);
    let [hasVideo, hasAudio, isWhole] = [false, false, true];
    for (const track of this.#tracks.values()) {
      if (track.isOverdue(this.#now)) isWhole = false;
      else if (track.hasCome && track.kind === "video") hasVideo = true;
      else if (track.hasCome) hasAudio = true;
    }
    const missingPids = isWhole ? [] : this.#missingPids({ video: hasVideo, audio: hasAudio });
    this.condition = { missingPids, isDamaged: this.#damage.isSustained, hasVideo, hasAudio };
  }

  /** Tables often list sound that is never sent, and such streams play. A picture that never comes is missed. */
  #missingPids(has: Record<Pulse["kind"], boolean>): number[] {
    const tracks = [...this.#tracks];
    const present = new Set(tracks.flatMap(([, { hasCome, program }]) => (hasCome ? [program] : [])));
    const isMissed = ({ hasCome, program, kind }: Pulse): boolean =>
      hasCome ? program !== undefined || !has[kind] : kind === "video" && !has.video && present.has(program);
    return tracks.flatMap(([pid, track]) => (track.isOverdue(this.#now) && isMissed(track) ? [pid] : []));
  }
}
