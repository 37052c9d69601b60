import { hasPayload, PACKET_BYTES, PAYLOAD_BYTES } from "../packet.ts";
import { copyPacket, packetOf, payloadAt, ptsAt, startsUnit, TIMED_HEADER_BYTES } from "./fields.ts";

/** Repacks the rare PES header whose times are split over two packets, so that the first holds them all. */
export class SplitHeader {
  readonly #next: (bytes: Buffer, packet: number) => void;
  readonly #held = Buffer.alloc(PACKET_BYTES);
  #isHolding = false;

  constructor(next: (bytes: Buffer, packet: number) => void) {
    this.#next = next;
  }

  take(bytes: Buffer, packet: number): void {
    if (this.#isHolding && !hasPayload(bytes, packet)) return;
    const starts = startsUnit(bytes, packet);
    if (this.#isHolding) {
      this.#isHolding = false;
      if (starts) this.#next(this.#held, 0);
      else {
        this.#repack(bytes, packet);
        return;
      }
    }
    const room = packet + PACKET_BYTES - payloadAt(bytes, packet);
    this.#isHolding = starts && room < TIMED_HEADER_BYTES && ptsAt(bytes, packet) < 0;
    if (this.#isHolding) copyPacket(bytes, packet, this.#held, 0);
    else this.#next(bytes, packet);
  }

  #repack(bytes: Buffer, packet: number): void {
    const second = bytes.subarray(packet, packet + PACKET_BYTES);
    const data = Buffer.concat([this.#held, second].map((part) => part.subarray(payloadAt(part, 0))));
    const split = Math.max(0, Math.min(PAYLOAD_BYTES, data.length - 1));
    this.#next(packetOf(this.#held, data.subarray(0, split)), 0);
    this.#next(packetOf(second, data.subarray(split)), 0);
  }
}
