import { NULL_PID, PACKET_BYTES, pidAt } from "../packet.ts";
import { copyPacket, dtsAt, hasPcr, isIntact, ptsAt, readPcr, readStamp } from "./fields.ts";
import { KeyframeFinder } from "./keyframe.ts";
import { leadTrack, type Program, type Track } from "./layout.ts";

const FIRST_BYTES = 256 * PACKET_BYTES;
const MAX_BYTES = 512 * FIRST_BYTES;

/** Looks for the place at which a source can come on air, and holds what follows until it does. */
export class Entry {
  readonly program: Program;
  readonly lead: Track | undefined;
  bytes = Buffer.allocUnsafeSlow(FIRST_BYTES);
  length = 0;
  /** The sound that came before `bytes`, for where the old source's ends before its picture does. */
  earlierSound: Buffer | undefined;
  /** When the place was found. NaN until then, as are the times below until they are seen. */
  foundAt = Number.NaN;
  pts = Number.NaN;
  dts = Number.NaN;
  pcr = Number.NaN;
  pcrTime = Number.NaN;
  readonly #finder: KeyframeFinder | undefined;

  constructor(program: Program) {
    this.program = program;
    this.lead = leadTrack(program);
    this.#finder = this.lead && new KeyframeFinder(this.lead);
  }

  get isFound(): boolean {
    return !Number.isNaN(this.foundAt);
  }

  /** Whether every frame from here on decodes as it was encoded. */
  get isClean(): boolean {
    return !this.#finder || (this.#finder.resetsDecoder && !Number.isNaN(this.pts));
  }

  get isFull(): boolean {
    return this.length >= MAX_BYTES / 2;
  }

  get awaitsPcr(): boolean {
    return this.program.pcrPid !== NULL_PID && Number.isNaN(this.pcr);
  }

  /** Whether enough is known of the source's clock for its other tracks to go ahead of the keyframe. */
  get isTimed(): boolean {
    return !this.awaitsPcr && !Number.isNaN(this.dts) && this.program.pcrPid !== NULL_PID;
  }

  /** `isOverdue` gives up on a keyframe, and enters here. */
  push(chunk: Buffer, time: number, isOverdue: boolean): void {
    if (!this.isFound && (isOverdue || !this.lead)) {
      this.foundAt = time;
      this.pts = Number.NaN;
    }
    for (let at = 0; at < chunk.length; at += PACKET_BYTES) {
      if (!isIntact(chunk, at)) continue;
      const pid = pidAt(chunk, at + 1);
      if (pid === this.program.pcrPid && hasPcr(chunk, at)) {
        this.pcr = readPcr(chunk, at);
        this.pcrTime = time;
      }
      if (!this.isFound && pid === this.lead?.pid) this.#search(chunk, at, time);
      else if (this.isFound || this.length > 0) this.#hold(chunk, at);
    }
  }

  #search(chunk: Buffer, at: number, time: number): void {
    const pts = ptsAt(chunk, at);
    if (pts >= 0) {
      this.length = 0;
      this.pts = readStamp(chunk, pts);
      this.dts = readStamp(chunk, dtsAt(chunk, pts));
    } else if (this.length === 0) return;
    this.#hold(chunk, at);
    const isKeyframe = this.#finder?.read(chunk, at);
    if (isKeyframe) this.foundAt = time;
    else if (isKeyframe === false) this.length = 0;
  }

  #hold(chunk: Buffer, at: number): void {
    if (this.length === MAX_BYTES) return;
    if (this.length === this.bytes.length) this.bytes = Buffer.concat([this.bytes], this.length * 2);
    copyPacket(chunk, at, this.bytes, this.length);
    this.length += PACKET_BYTES;
  }
}
