import { type ChunkSink, MAX_CHUNK_BYTES } from "../framer.ts";
import { NULL_PID, PACKET_BYTES, pidAt, SYNC_BYTE, UNIT_START } from "../packet.ts";
import { copyPacket, isIntact, isPackets } from "./fields.ts";
import { Trail } from "./trail.ts";

/** Hands chunks to the sink, and remembers where each PID stands. */
export class Output {
  /** Packets are put together here, one at a time, between `draft` and `keep`. The second half is for `load`. */
  readonly bytes = Buffer.alloc(2 * MAX_CHUNK_BYTES);
  readonly trails = new Map<number, Trail>();
  /** May refuse a packet before it is kept. */
  gate: { admits(bytes: Buffer, packet: number): boolean } | undefined;
  time = Number.NEGATIVE_INFINITY;
  hasSent = false;
  readonly #sink: ChunkSink;
  readonly #views = Array.from({ length: 8 }, (_, packets) => this.bytes.subarray(0, packets * PACKET_BYTES));
  #length = 0;

  constructor(sink: ChunkSink) {
    this.#sink = sink;
  }

  trail(pid: number): Trail {
    let trail = this.trails.get(pid);
    if (!trail) {
      trail = new Trail();
      this.trails.set(pid, trail);
    }
    return trail;
  }

  /** Sends a chunk as it is. */
  pass(chunk: Buffer): void {
    if (isPackets(chunk)) for (let at = 0; at < chunk.length; at += PACKET_BYTES) this.#follow(chunk, at);
    this.hasSent = true;
    this.#sink(chunk, this.time);
  }

  /** Copies a chunk into `bytes`, from where its packets are much quicker to draft. Returns where it starts. */
  load(chunk: Buffer): number {
    this.bytes.set(chunk, MAX_CHUNK_BYTES);
    return MAX_CHUNK_BYTES;
  }

  /** Copies a packet, and returns where it stands in `bytes`. */
  draft(from: Buffer, packet: number): number {
    if (from === this.bytes) from.copyWithin(this.#length, packet, packet + PACKET_BYTES);
    else copyPacket(from, packet, this.bytes, this.#length);
    return this.#length;
  }

  /** Drafts a packet that is all adaptation field. */
  draftEmpty(pid: number, counter: number, flags: number): number {
    const at = this.#draftHeader(pid, 0x20 | (counter & 0x0f));
    this.bytes[at + 4] = PACKET_BYTES - 5;
    this.bytes[at + 5] = flags;
    return at;
  }

  keep(): void {
    if (this.gate && !this.gate.admits(this.bytes, this.#length)) return;
    this.#follow(this.bytes, this.#length);
    this.#length += PACKET_BYTES;
    if (this.#length === MAX_CHUNK_BYTES) this.flush();
  }

  sendSection(pid: number, section: Buffer, length = section.length): void {
    for (let sent = 0; sent < length; ) {
      const packet = this.#draftHeader(pid, 0x10 | ((this.trail(pid).counter + 1) & 0x0f));
      let at = packet + 4;
      if (sent === 0) {
        this.bytes[packet + 1] = UNIT_START | (pid >> 8);
        this.bytes[at++] = 0;
      }
      while (at < packet + PACKET_BYTES && sent < length) this.bytes[at++] = section[sent++] as number;
      this.keep();
    }
  }

  flush(): void {
    const view = this.#views[this.#length / PACKET_BYTES];
    this.#length = 0;
    if (view?.length) this.#sink(view, this.time);
  }

  #draftHeader(pid: number, control: number): number {
    const at = this.#length;
    this.bytes.fill(0xff, at, at + PACKET_BYTES);
    this.bytes.writeInt32BE((SYNC_BYTE << 24) | (pid << 8) | control, at);
    return at;
  }

  #follow(bytes: Buffer, packet: number): void {
    const pid = pidAt(bytes, packet + 1);
    if (pid !== NULL_PID && isIntact(bytes, packet)) this.trail(pid).follow(bytes, packet, this.time);
  }
}
