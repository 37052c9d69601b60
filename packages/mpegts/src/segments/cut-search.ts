import { hasPayload, pidAt } from "../packet.ts";
import { isIntact, pesAt, startsUnit } from "../splice/fields.ts";
import { KeyframeFinder } from "../splice/keyframe.ts";
import type { Program, Track } from "../splice/layout.ts";

/** ffmpeg looks for the tables in a file's first 5 MB. */
const MAX_BYTES_TO_TABLES = 4_000_000;

/** A place in the stream, and which tables have come since. */
interface Place {
  offset: number;
  hasPat: boolean;
  hasPmt: boolean;
}

/** Looks for a place at which a file can begin: a keyframe, with the tables right before it or in its group. */
export class CutSearch {
  readonly program: Program;
  /** Whether any of the lead track came before the keyframe. */
  hasLeadIn = false;
  readonly #lead: Track;
  readonly #finder: KeyframeFinder;
  /** The packets of no track, such as tables, that have come in a row. */
  #run: Place | undefined;
  /** A frame that may yet prove to be a keyframe. */
  #frame: Place | undefined;
  #keyframe: Place | undefined;

  constructor(program: Program, lead: Track) {
    this.program = program;
    this.#lead = lead;
    this.#finder = new KeyframeFinder(lead);
  }

  get hasKeyframe(): boolean {
    return this.#keyframe !== undefined;
  }

  /** The earliest offset at which the cut may still fall. */
  get earliest(): number {
    return (this.#keyframe ?? this.#frame ?? this.#run)?.offset ?? Number.POSITIVE_INFINITY;
  }

  /** Takes the packet that is `offset` bytes into the stream. Returns the offset of the cut, once there is one. */
  read(bytes: Buffer, packet: number, offset: number): number | undefined {
    if (offset - this.earliest > MAX_BYTES_TO_TABLES) this.#keyframe = this.#frame = this.#run = undefined;
    if (!isIntact(bytes, packet) || !hasPayload(bytes, packet)) return undefined;
    const pid = pidAt(bytes, packet + 1);
    if (pid === this.#lead.pid) this.#readLead(bytes, packet, offset);
    if (this.program.tracks.some((track) => track.pid === pid)) this.#run = undefined;
    else this.#readOther(startsUnit(bytes, packet) ? pid : undefined, offset);
    return this.#keyframe?.hasPmt ? this.#keyframe.offset : undefined;
  }

  #readLead(bytes: Buffer, packet: number, offset: number): void {
    if (pesAt(bytes, packet) >= 0)
      this.#frame = this.#run?.hasPat ? this.#run : { offset, hasPat: false, hasPmt: false };
    const isKeyframe = this.#frame ? this.#finder.read(bytes, packet) : false;
    if (isKeyframe === undefined) return;
    if (isKeyframe) this.#keyframe = this.#frame;
    else this.hasLeadIn ||= !this.#keyframe;
    this.#frame = undefined;
  }

  #readOther(tablePid: number | undefined, offset: number): void {
    this.#run ??= { offset, hasPat: false, hasPmt: false };
    for (const place of [this.#run, this.#frame, this.#keyframe]) {
      if (place && tablePid === 0) place.hasPat = true;
      else if (place?.hasPat && tablePid === this.program.pmtPid) place.hasPmt = true;
    }
  }
}
