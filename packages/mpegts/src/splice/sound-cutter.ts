import { byteAt, PACKET_BYTES, PAYLOAD_BYTES, UNIT_START } from "../packet.ts";
import { dtsAt, overlaps, packetOf, ptsAt, readStamp, writeStamp } from "./fields.ts";
import { SoundFrames } from "./sound-frames.ts";

const PTS_AT = 9;

/** Starts a sound track at its first frame from a given time on, also where that is inside a PES packet. */
export class SoundCutter {
  readonly #from: number;
  readonly #next: (bytes: Buffer, packet: number) => void;
  readonly #frames = new SoundFrames();
  /** That of the PES packet which starts too early. */
  #pesHeader: Buffer | undefined;
  #hasStarted = false;

  /** `from` is on the source's clock. */
  constructor(from: number, next: (bytes: Buffer, packet: number) => void) {
    this.#from = from;
    this.#next = next;
  }

  take(bytes: Buffer, packet: number): void {
    const pts = this.#hasStarted ? -1 : ptsAt(bytes, packet);
    if (pts >= 0) {
      this.#hasStarted = !overlaps(readStamp(bytes, pts), this.#from);
      const end = pts + Math.max(byteAt(bytes, pts - 1), dtsAt(bytes, pts) + 5 - pts);
      this.#pesHeader = Buffer.from(bytes.subarray(pts - PTS_AT, end));
    }
    if (this.#hasStarted || !this.#pesHeader) {
      this.#next(bytes, packet);
      return;
    }
    const at = this.#frames.read(bytes, packet, this.#from);
    if (at >= 0) this.#cut(this.#pesHeader, bytes.subarray(packet, packet + PACKET_BYTES), at - packet);
  }

  /** Opens a new PES packet in place of this packet. The rest of the old one follows as it comes. */
  #cut(pesHeader: Buffer, packet: Buffer, at: number): void {
    const { header, start, missingBytes } = this.#frames;
    const pes = Buffer.concat([pesHeader, header, packet.subarray(at)]);
    const length = pes.length - 6 + missingBytes;
    pes.writeUInt16BE(missingBytes < 0 || length > 0xffff ? 0 : length, 4);
    writeStamp(pes, dtsAt(pes, PTS_AT), start);
    writeStamp(pes, PTS_AT, start);
    this.#hasStarted = true;
    const count = Math.ceil(pes.length / PAYLOAD_BYTES);
    for (let index = 0; index < count; index++) {
      const made = packetOf(packet, pes.subarray(index * PAYLOAD_BYTES, (index + 1) * PAYLOAD_BYTES));
      made[1] = (byteAt(made, 1) & ~UNIT_START) | (index === 0 ? UNIT_START : 0);
      // The last one has the counter of the packet that they replace.
      made[3] = (byteAt(made, 3) & 0xf0) | ((byteAt(made, 3) + index + 1 - count) & 0x0f);
      this.#next(made, 0);
    }
  }
}
