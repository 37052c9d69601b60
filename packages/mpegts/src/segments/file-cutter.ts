import { WIDE_PACKET_BYTES } from "../framer.ts";
import { PACKET_BYTES, pidAt, SYNC_BYTE } from "../packet.ts";
import { Feed } from "../splice/feed.ts";
import { isIntact, startsUnit } from "../splice/fields.ts";
import { leadTrack } from "../splice/layout.ts";
import { withoutTrailers } from "../trailers/trailers.ts";
import { CutSearch } from "./cut-search.ts";

const MAX_LEAD_IN_BYTES = 32_000_000;

/** How badly a new file is wanted. `overdue` gives up on a keyframe, and `now` on the tables too. */
export type Urgency = "none" | "due" | "overdue" | "now";

export interface FileSink {
  /** What follows belongs in a new file. */
  cut(): void;
  /** The bytes are valid only during the call. */
  write(bytes: Buffer): void;
}

/** Where each packet of a chunk starts. */
function packetsIn(chunk: Buffer): number[] {
  const size = [PACKET_BYTES, WIDE_PACKET_BYTES].find((bytes) => chunk.length % bytes === 0);
  if (!size || chunk[0] !== SYNC_BYTE) return [];
  return Array.from({ length: chunk.length / size }, (_, index) => index * size);
}

const firstPat = (chunk: Buffer) =>
  packetsIn(chunk).find((at) => isIntact(chunk, at) && pidAt(chunk, at + 1) === 0 && startsUnit(chunk, at));

/**
 * Divides a stream into files that each play alone, and changes no byte: joined, they are the stream from its first
 * keyframe on. A multiplex or a scrambled stream is divided at a PAT, and other bytes anywhere.
 */
export class FileCutter {
  readonly #sink: FileSink;
  readonly #feed = new Feed();
  #hasBegun = false;
  #search: CutSearch | undefined;
  /** What may belong to the next file. */
  #held: Buffer[] = [];
  /** The offsets in the stream at which the held bytes start and end. */
  #start = 0;
  #end = 0;

  constructor(sink: FileSink) {
    this.#sink = sink;
  }

  /** Takes a chunk from a `Framer`. The first file is always due. */
  push(chunk: Buffer, urgency: Urgency): void {
    this.#feed.learn(withoutTrailers(chunk));
    if (this.#hasBegun && urgency === "none" && this.#held.length === 0) {
      this.#search = undefined;
      this.#sink.write(chunk);
      return;
    }
    this.#held.push(Buffer.from(chunk));
    this.#end += chunk.length;
    const cut = this.#hasBegun ? this.#findNext(chunk, urgency) : this.#findFirst(urgency);
    if (cut !== undefined) this.#cutAt(cut);
    else if (this.#hasBegun) this.#release(this.#search?.earliest ?? this.#end);
  }

  /** Hands on what is held, for a stream that has paused or ended. */
  flush(): void {
    if (!this.#hasBegun && this.#held.length > 0) this.#cutAt(this.#start);
    this.#release(this.#end);
    this.#search = undefined;
  }

  #findFirst(urgency: Urgency): number | undefined {
    const isOverdue = urgency === "overdue" || urgency === "now" || this.#end > MAX_LEAD_IN_BYTES;
    if (!isOverdue && this.#feed.layout === "no_tables") return undefined;
    const cut = this.#searchHeld();
    const search = this.#search;
    return isOverdue || !search || (search.hasKeyframe && !search.hasLeadIn) ? this.#start : cut;
  }

  #findNext(chunk: Buffer, urgency: Urgency): number | undefined {
    const { layout } = this.#feed;
    const offset = this.#end - chunk.length;
    if (urgency === "now" || layout === "no_tables" || layout === "not_transport_stream") return offset;
    const cut = this.#searchHeld();
    if (cut !== undefined || (this.#search && urgency !== "overdue")) return cut;
    const pat = firstPat(chunk);
    return pat === undefined ? undefined : offset + pat;
  }

  /** A search that is under way needs only the newest chunk. */
  #searchHeld(): number | undefined {
    const { layout } = this.#feed;
    const lead = typeof layout === "object" && leadTrack(layout);
    const isUnderWay = this.#search?.program === layout;
    if (!isUnderWay) this.#search = lead ? new CutSearch(layout, lead) : undefined;
    const chunks = isUnderWay ? this.#held.slice(-1) : this.#held;
    let offset = isUnderWay ? this.#end - (chunks[0]?.length ?? 0) : this.#start;
    for (const chunk of chunks) {
      for (const at of packetsIn(chunk)) {
        const cut = this.#search?.read(chunk, at, offset + at);
        if (cut !== undefined) return cut;
      }
      offset += chunk.length;
    }
    return undefined;
  }

  #cutAt(offset: number): void {
    this.#release(offset);
    this.#hasBegun = true;
    this.#search = undefined;
    this.#sink.cut();
    this.#release(this.#end);
  }

  /** Hands on the bytes before an offset. Those before the first file cannot be decoded, and are left out. */
  #release(offset: number): void {
    let whole = 0;
    for (const chunk of this.#held) {
      const part = chunk.subarray(0, Math.max(Math.min(offset - this.#start, chunk.length), 0));
      this.#start += part.length;
      if (this.#hasBegun && part.length > 0) this.#sink.write(part);
      if (part.length < chunk.length) {
        this.#held[whole] = chunk.subarray(part.length);
        break;
      }
      whole++;
    }
    this.#held.splice(0, whole);
  }
}
