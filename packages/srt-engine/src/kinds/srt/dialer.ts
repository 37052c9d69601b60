import { hostAndPort } from "../../addresses.ts";
import { resolvePath } from "../../endpoint/resolve.ts";
import type { EndpointStatus } from "../../endpoint/status.ts";
import { clock } from "../../native/libsrt.ts";
import { unwatch, watch } from "../../native/srt-poller.ts";
import { SrtPort } from "../../native/srt-port.ts";
import { EVENT } from "../../native/srt-socket.ts";
import type { UdpSocket } from "../../native/udp-socket.ts";
import type { Problem } from "../../snapshot.ts";
import type { Address, SrtCallerSpec, SrtRendezvousSpec } from "../../spec.ts";
import { flagsFor, ipFlagsFor, WAKE_MS } from "./flags.ts";
import { type Connector, type Ending, type LinkOwner, SrtLink } from "./link.ts";
import { problemOfCode } from "./reject-codes.ts";

type DialSpec = SrtCallerSpec | SrtRendezvousSpec;

/** From the start of one attempt to the next, so that a peer that refuses at once is not hammered. */
const MIN_ATTEMPT_MS = 1000;

/** Keeps one connection up as a caller or a rendezvous peer. */
export class SrtDialer implements Connector {
  readonly #status: EndpointStatus;
  readonly #owner: LinkOwner;
  #spec: DialSpec;
  #port: SrtPort | undefined;
  #failures = 0;
  #dialledAt = 0;

  constructor(spec: DialSpec, status: EndpointStatus, owner: LinkOwner) {
    this.#spec = spec;
    this.#status = status;
    this.#owner = owner;
    status.port.open(
      () => resolvePath(spec, this.#failures),
      (socket, { remote }) => this.#dial(socket, remote),
    );
  }

  update(spec: DialSpec): void {
    this.#spec = spec;
  }

  confirm(link: SrtLink): void {
    this.#status.enter("connecting");
    this.#status.log("INFO", `Connected to ${hostAndPort(link.peer)}.`);
  }

  release(link: SrtLink, ending: Ending): void {
    const message = `The connection to ${hostAndPort(link.peer)} was ${ending === "lost" ? "lost" : "closed"}.`;
    this.#redial({ code: "connection_lost", message });
  }

  close(): void {
    this.#hangUp();
  }

  #dial(socket: UdpSocket, remote: Address): void {
    const port = new SrtPort(socket, {
      ...flagsFor(this.#spec, this.#owner.direction),
      ...ipFlagsFor(this.#spec),
    });
    this.#port = port;
    this.#dialledAt = clock();
    port.wakeEvery(WAKE_MS.dialling);
    watch(
      port.socket,
      EVENT.writable | EVENT.broken,
      this.#status.guarded(() => this.#settle(port, remote)),
    );
    try {
      port.socket.connect(remote);
    } catch (error) {
      this.#hangUp();
      throw error;
    }
    if (this.#status.phase === "failed") this.#status.enter("connecting");
  }

  #settle(port: SrtPort, remote: Address): void {
    unwatch(port.socket);
    if (port.socket.isConnected) {
      port.wakeEvery(WAKE_MS[this.#owner.direction]);
      this.#owner.offer(
        new SrtLink(port.socket, remote, { spec: this.#spec, direction: this.#owner.direction }),
      );
    } else {
      this.#failures++;
      this.#redial(problemOfCode(port.socket.rejectReason(), hostAndPort(this.#spec.peer)));
    }
  }

  #redial(problem: Problem): void {
    this.#hangUp();
    const ends = this.#spec.autoReconnect === false;
    this.#status.enter(ends ? "ended" : "connecting", problem);
    if (!ends) this.#status.port.openAgainAfter(Math.max(0, this.#dialledAt + MIN_ATTEMPT_MS - clock()));
  }

  #hangUp(): void {
    if (!this.#port) return;
    unwatch(this.#port.socket);
    this.#port.close();
    this.#port = undefined;
  }
}
