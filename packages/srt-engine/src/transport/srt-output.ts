import { MAX_RECEIVERS, type SrtSpec } from "../spec.ts";
import type { Ledger } from "./ledger.ts";
import type { SrtLink } from "./srt-link.ts";
import { SrtTransport } from "./srt-transport.ts";
import type { Output } from "./transport.ts";

export class SrtOutput extends SrtTransport implements Output {
  constructor(spec: SrtSpec, ledger: Ledger) {
    super(spec, ledger, "send");
  }

  get slackMs(): number {
    let slackMs = Number.POSITIVE_INFINITY;
    for (const link of this.links) slackMs = Math.min(slackMs, link.latencyMs);
    return slackMs;
  }

  offer(link: SrtLink): void {
    if (this.links.length < MAX_RECEIVERS) this.adopt(link);
    else this.connector.refuse(link, "too_many_receivers");
  }

  send(bytes: Uint8Array, time: number): void {
    // A listener without viewers owes nothing. A caller that has lost its peer does.
    if (!this.hasPeer && this.spec.mode !== "listener" && this.ledger.bytes > 0) this.ledger.droppedPackets++;
    for (const link of this.links) {
      // libsrt refuses a time from before the connection.
      if (link.socket.send(bytes, Math.max(time, link.since))) {
        link.bytes += bytes.length;
        this.ledger.bytes += bytes.length;
        this.ledger.lastDataAt = time;
      } else if (link.socket.isConnected) {
        this.ledger.droppedPackets++;
      } else {
        this.end(link, "lost");
      }
    }
  }

  override sample(now: number): void {
    for (const link of this.links) {
      if (!link.socket.isConnected) this.end(link, "lost");
    }
    super.sample(now);
  }
}
