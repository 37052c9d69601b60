import { hostAndPort } from "../../addresses.ts";
import { resolve } from "../../endpoint/resolve.ts";
import type { EndpointStatus } from "../../endpoint/status.ts";
import type { SrtSocket } from "../../native/srt-socket.ts";
import type { Refusal, UnknownCaller } from "../../snapshot.ts";
import type { Address, SrtListenerSpec } from "../../spec.ts";
import { type Admission, admissionFor } from "./admission.ts";
import type { Door } from "./door.ts";
import { type Connector, type Ending, type LinkOwner, SrtLink } from "./link.ts";
import type { Member, SharedPort } from "./shared-port.ts";
import { joinPort, leavePort } from "./shared-ports.ts";

let nextSeatId = 1;

/** Gets its links from a port, which has refused in the handshake whoever may not have one. */
export class SrtListener implements Connector {
  readonly #status: EndpointStatus;
  readonly #owner: LinkOwner;
  readonly #links = new Map<SrtLink, Door>();
  readonly #member: Member;
  #admission: Admission;
  #port: SharedPort | undefined;

  constructor(spec: SrtListenerSpec, status: EndpointStatus, owner: LinkOwner) {
    this.#admission = admissionFor(spec);
    this.#status = status;
    this.#owner = owner;
    const spare = new Int32Array(new SharedArrayBuffer(4));
    this.#member = {
      seat: { id: nextSeatId++, spec, direction: owner.direction, spare },
      status,
      onCaller: status.guarded((socket, peer, door) => this.#accept(socket, peer, door)),
      onRefusal: status.guarded((peer, reason) => status.refuse(peer, reason, "srt_access")),
    };
    status.port.share(
      async () => ({ local: await resolve(spec.bind) }),
      ({ local }, bind) => {
        this.#port = joinPort(local, this.#member, bind);
        status.enter("waiting");
        status.log("INFO", `Listening on ${hostAndPort(local)}.`);
      },
      () => (this.#port?.members.size === 1 ? this.#port.doors.sockets : []),
    );
  }

  get unknownCallers(): UnknownCaller[] | undefined {
    return this.#port?.unknownCallers.list;
  }

  update(spec: SrtListenerSpec): void {
    this.#member.seat.spec = spec;
    this.#admission = admissionFor(spec);
    this.#port?.set(this.#member);
    for (const link of this.#links.keys()) {
      const reason = this.#admission(link.peer.host, link.streamId);
      if (reason) this.#expel(link, reason);
    }
  }

  confirm(link: SrtLink): void {
    this.#status.enter("waiting");
    this.#status.log("INFO", `Accepted ${hostAndPort(link.peer)}.`, "srt_access");
  }

  offerPlaceOf(link: SrtLink | undefined): void {
    Atomics.store(this.#member.seat.spare, 0, link?.socket.id ?? 0);
  }

  release(link: SrtLink, ending: Ending): void {
    this.#drop(link);
    const how = { lost: "left", dropped: "was disconnected", replaced: "fell silent and was replaced" };
    const message = `The caller ${hostAndPort(link.peer)} ${how[ending]}.`;
    const isLast = this.#links.size === 0;
    const ends = isLast && this.#member.seat.spec.keepListening === false;
    if (ends) this.close();
    // A viewer who leaves is no problem, unless that ends the endpoint.
    if (ends || (isLast && this.#owner.direction === "receive")) {
      this.#status.enter(ends ? "ended" : "waiting", { code: "connection_lost", message });
    } else {
      this.#status.log("INFO", message);
    }
  }

  close(): void {
    for (const link of this.#links.keys()) this.#drop(link);
    if (this.#port) leavePort(this.#port, this.#member);
    this.#port = undefined;
  }

  #accept(socket: SrtSocket, peer: Address, door: Door): void {
    const { spec, direction } = this.#member.seat;
    const link = new SrtLink(socket, peer, { spec, direction });
    this.#links.set(link, door);
    door.count(direction, 1);
    // An edit may have come since the handshake.
    const reason = this.#admission(peer.host, link.streamId);
    if (reason) this.#expel(link, reason);
    else this.#owner.offer(link);
  }

  #expel(link: SrtLink, reason: Refusal["reason"]): void {
    this.#owner.forget(link);
    this.#drop(link);
    this.#status.refuse(link.peer, reason, "srt_access");
  }

  #drop(link: SrtLink): void {
    link.socket.close();
    this.#links.get(link)?.count(this.#owner.direction, -1);
    this.#links.delete(link);
  }
}
