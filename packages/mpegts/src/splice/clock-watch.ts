import { ADAPTATION, byteAt, NULL_PID, PACKET_BYTES, pidAt } from "../packet.ts";
import { after, hasPcr, isIntact, readPcr, TICKS_PER_MS } from "./fields.ts";

/** Datagrams that come out of order step back by less. */
const MAX_BACK_MS = 1000;
/** Beyond the time that has passed, for bursts and jitter. */
const MAX_AHEAD_MS = 2000;

/** Finds where a source's clock starts anew, as when its encoder restarts behind the same address and port. */
export class ClockWatch {
  #pcr: number;
  #time: number;

  constructor(pcr = Number.NaN, time = Number.NaN) {
    this.#pcr = pcr;
    this.#time = time;
  }

  /** Where in the chunk the new clock begins, or -1. A jump that the source flags is its own to make. */
  findJump(chunk: Buffer, pcrPid: number, time: number): number {
    if (pcrPid === NULL_PID) return -1;
    for (let at = 0; at < chunk.length; at += PACKET_BYTES) {
      if (pidAt(chunk, at + 1) !== pcrPid || !hasPcr(chunk, at) || !isIntact(chunk, at)) continue;
      const pcr = readPcr(chunk, at);
      const stepMs = after(pcr, this.#pcr) / TICKS_PER_MS;
      const isJump = stepMs < -MAX_BACK_MS || stepMs > time - this.#time + MAX_AHEAD_MS;
      this.#pcr = pcr;
      this.#time = time;
      if (isJump && !(byteAt(chunk, at + 5) & ADAPTATION.discontinuity)) return at;
    }
    return -1;
  }
}
