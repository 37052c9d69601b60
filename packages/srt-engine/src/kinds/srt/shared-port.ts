import { hostAndPort } from "../../addresses.ts";
import { RefusalLog } from "../../endpoint/refusal-log.ts";
import type { EndpointStatus } from "../../endpoint/status.ts";
import { throttleHandshakes } from "../../native/handshake-filter.ts";
import { clock } from "../../native/libsrt.ts";
import type { SrtSocket } from "../../native/srt-socket.ts";
import type { UdpSocket } from "../../native/udp-socket.ts";
import type { Refusal, UnknownCaller } from "../../snapshot.ts";
import type { Address } from "../../spec.ts";
import { describeRefusal } from "../../wording.ts";
import type { Door } from "./door.ts";
import { Doors } from "./doors.ts";
import { portFlagsFor } from "./flags.ts";
import type { Handshake } from "./handshake-thread.ts";
import type { Handshakes } from "./handshakes.ts";
import type { Seat } from "./seats.ts";
import { announcedKeyLength } from "./sharing.ts";
import { StormGauge } from "./storm-gauge.ts";

/** A listener, as its port sees it. Its handlers throw nothing. */
export interface Member {
  seat: Seat;
  status: EndpointStatus;
  onCaller(socket: SrtSocket, peer: Address, door: Door): void;
  onRefusal(peer: Address, reason: Refusal["reason"]): void;
}

let nextId = 1;

/** A UDP port and the listeners on it. A dedicated port is one with a single member. */
export class SharedPort {
  readonly id = nextId++;
  readonly local: Address;
  readonly members = new Map<number, Member>();
  readonly unknownCallers = new RefusalLog<UnknownCaller>(({ streamId }) => streamId);
  readonly doors: Doors;
  readonly #handshakes: Handshakes;
  readonly #storm = new StormGauge(clock());

  /** Takes `udp` over. */
  constructor(udp: UdpSocket, first: Member, handshakes: Handshakes) {
    this.local = udp.local;
    this.#handshakes = handshakes;
    // Before the first caller can come.
    this.#seat(first);
    try {
      const flags = portFlagsFor(first.seat.spec);
      const onCaller: Member["onCaller"] = (socket, peer, door) => this.#handOver(socket, peer, door);
      this.doors = new Doors(udp, { flags, portId: this.id, callback: handshakes.callback, onCaller });
    } catch (error) {
      this.remove(first);
      throw error;
    }
  }

  /** Adds a listener, or applies its edit. */
  set(member: Member): void {
    this.#seat(member);
    this.#announce();
  }

  remove({ seat }: Member): void {
    this.members.delete(seat.id);
    this.#handshakes.tell({ portId: this.id, seatId: seat.id });
  }

  poll(): void {
    this.doors.poll();
    this.#announce();
    if (!this.#storm.update(clock())) return;
    for (const socket of this.doors.sockets) throttleHandshakes(socket, this.#storm.throttle);
  }

  /** Returns a line for the log if the refusal is news, and no listener's own. */
  refuse({ seatId = 0, peer, streamId, isPutOff }: Handshake, reason: Refusal["reason"]): string | undefined {
    this.#storm.note(peer.host);
    if (isPutOff) return undefined;
    const isUnknown = reason === "unknown_stream_id" || reason === "wrong_stream_id";
    const caller = { at: Date.now(), address: peer.host, port: peer.port, streamId };
    const isNews = isUnknown && this.unknownCallers.add(caller);
    const member = this.members.get(seatId);
    member?.onRefusal(peer, reason);
    if (member || !isNews) return undefined;
    return `Refused ${hostAndPort(peer)} on ${hostAndPort(this.local)} (${reason}): ${describeRefusal(reason)}.`;
  }

  #seat(member: Member): void {
    this.members.set(member.seat.id, member);
    this.#handshakes.tell({ portId: this.id, seatId: member.seat.id, seat: member.seat });
  }

  #announce(): void {
    let keyLength: number | undefined;
    for (const { seat } of this.members.values()) keyLength ??= announcedKeyLength(seat.spec);
    this.doors.announce(keyLength);
  }

  #handOver(socket: SrtSocket, peer: Address, door: Door): void {
    const member = this.members.get(this.#handshakes.take(socket.id)?.seatId ?? 0);
    if (member) member.onCaller(socket, peer, door);
    // Its listener has closed since the handshake.
    else socket.close();
  }
}
