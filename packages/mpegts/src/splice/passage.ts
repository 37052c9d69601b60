import { ADAPTATION, byteAt, hasPayload, PACKET_BYTES, pidAt } from "../packet.ts";
import { hasPcr, isIntact, isPackets } from "./fields.ts";
import type { Output } from "./output.ts";

/** Passes a source on as it is, but flags the first break in each counter and clock that takers were following. */
export class Passage {
  readonly #output: Output;
  readonly #counters: Set<number>;
  /** The PIDs whose PCR has been flagged. Takers may move to any of them. */
  readonly #clocks = new Set<number>();
  readonly #isFirst: boolean;

  constructor(output: Output) {
    this.#output = output;
    this.#counters = new Set(output.trails.keys());
    this.#isFirst = output.trails.size === 0;
  }

  push(chunk: Buffer): void {
    const output = this.#output;
    if (!isPackets(chunk) || (!output.gate && !this.#hasBreak(chunk))) {
      output.pass(chunk);
      return;
    }
    for (let at = 0; at < chunk.length; at += PACKET_BYTES) {
      const pid = pidAt(chunk, at + 1);
      if (isIntact(chunk, at) && this.#counters.delete(pid)) {
        // A full packet has no room for the flag, so an empty one goes before it.
        const counter = byteAt(chunk, at + 3) - (hasPayload(chunk, at) ? 1 : 0);
        output.draftEmpty(pid, counter, ADAPTATION.discontinuity);
        output.keep();
      }
      const packet = output.draft(chunk, at);
      if (this.#startsClock(chunk, at)) {
        this.#clocks.add(pid);
        output.bytes[packet + 5] = byteAt(chunk, at + 5) | ADAPTATION.discontinuity;
      }
      output.keep();
    }
    output.flush();
  }

  #startsClock(chunk: Buffer, at: number): boolean {
    return (
      !this.#isFirst && hasPcr(chunk, at) && isIntact(chunk, at) && !this.#clocks.has(pidAt(chunk, at + 1))
    );
  }

  #hasBreak(chunk: Buffer): boolean {
    if (this.#isFirst) return false;
    for (let at = 0; at < chunk.length; at += PACKET_BYTES) {
      if (this.#counters.has(pidAt(chunk, at + 1)) || this.#startsClock(chunk, at)) return true;
    }
    return false;
  }
}
