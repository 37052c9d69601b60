import { randomUUID } from "node:crypto";
import { isIPv4 } from "node:net";
import { Rate } from "../../endpoint/rate.ts";
import { clock } from "../../native/libsrt.ts";
import type { SrtSocket } from "../../native/srt-socket.ts";
import { type Direction, readStats } from "../../native/srt-stats.ts";
import type { ConnectionSnapshot, SrtStats, UnknownCaller } from "../../snapshot.ts";
import type { Address, SrtSpec } from "../../spec.ts";
import { roomIn } from "./payload.ts";

/** One established SRT connection. */
export class SrtLink {
  readonly id = randomUUID();
  readonly socket: SrtSocket;
  readonly peer: Address;
  readonly streamId: string | null;
  readonly latencyMs: number;
  /** The most media that one packet may carry, by what both ends asked for. */
  readonly payloadBytes: number;
  readonly since = clock();
  /** No packet is sent with an earlier time. libsrt refuses one from before the connection. */
  earliestTime = this.since;
  bytes = 0;
  readonly #connectedAt = Date.now();
  readonly #packetFilter: string | undefined;
  readonly #direction: Direction;
  readonly #rate = new Rate(this.since);
  #stats: Omit<SrtStats, "rateMbps"> | undefined;
  #receivedAcks = 0;

  constructor(
    socket: SrtSocket,
    peer: Address,
    { spec, direction }: { spec: SrtSpec; direction: Direction },
  ) {
    this.socket = socket;
    this.peer = peer;
    this.streamId = socket.text("streamId");
    this.latencyMs = socket.read(direction === "send" ? "peerLatencyMs" : "receiveLatencyMs");
    this.#packetFilter = socket.text("packetFilter") ?? undefined;
    const hasFec = this.#packetFilter !== undefined;
    const room = roomIn(socket.read("mss"), { family: isIPv4(peer.host) ? 4 : 6, hasFec });
    this.payloadBytes = Math.max(1, Math.min(room, socket.read("payloadBytes")));
    // Set any earlier, it is only a ceiling that libsrt climbs to after each needless retransmission.
    socket.tryToSet("reorderTolerance", spec.tuning?.reorderTolerance);
    this.#direction = direction;
    this.#readStats();
  }

  get isStalled(): boolean {
    return this.#stats?.stalled === true;
  }

  sample(now: number): void {
    this.#rate.sample(this.bytes, now);
    this.#readStats();
  }

  snapshot(): ConnectionSnapshot {
    return {
      id: this.id,
      address: this.peer.host,
      port: this.peer.port,
      streamId: this.streamId,
      connectedAt: this.#connectedAt,
      packetFilter: this.#packetFilter,
      srt: this.#stats ? { ...this.#stats, rateMbps: (this.#rate.perSecond * 8) / 1e6 } : null,
    };
  }

  #readStats(): void {
    const reading = readStats(this.socket, this.#direction);
    if (!reading) return;
    const { receivedAcks, ...stats } = reading;
    // libsrt's drops shorten the queue too, so only an answer shows that the receiver is back.
    stats.stalled ||= this.isStalled && stats.bufferMs > 0 && receivedAcks === this.#receivedAcks;
    // A sender's drops are estimated from bytes, and a counter must not fall.
    stats.droppedPackets = Math.max(stats.droppedPackets, this.#stats?.droppedPackets ?? 0);
    this.#stats = stats;
    this.#receivedAcks = receivedAcks;
  }
}

/** `lost` by the peer or the network, `dropped` by the engine, or `replaced` by a newer link. */
export type Ending = "lost" | "dropped" | "replaced";

/** Makes links by listening or by dialling. */
export interface Connector {
  readonly unknownCallers?: UnknownCaller[] | undefined;
  update(spec: SrtSpec): void;
  /** Tells that a link now carries the endpoint's media. */
  confirm(link: SrtLink): void;
  /** Lets a new caller in although this link is still connected, until it is called again. */
  offerPlaceOf?(link: SrtLink | undefined): void;
  release(link: SrtLink, ending: Ending): void;
  close(): void;
}

/** Moves media over links. */
export interface LinkOwner {
  readonly direction: Direction;
  /** It answers with the connector's `confirm` or `release`, now or later. */
  offer(link: SrtLink): void;
  /** Stops using a link that the connector takes back. */
  forget(link: SrtLink): void;
}
