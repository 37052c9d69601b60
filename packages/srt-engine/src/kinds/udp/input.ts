import { randomUUID } from "node:crypto";
import { hostAndPort, isMulticast } from "../../addresses.ts";
import type { Binding } from "../../endpoint/binding.ts";
import { resolve } from "../../endpoint/resolve.ts";
import type { EndpointStatus } from "../../endpoint/status.ts";
import type { Input, InputConsumer, RtpHeader } from "../../endpoint/transport.ts";
import { OPTION } from "../../native/libc.ts";
import { clock } from "../../native/libsrt.ts";
import { joinGroup } from "../../native/multicast.ts";
import { fromSockaddr, isSameSockaddr, SOCKADDR_BYTES } from "../../native/sockaddr.ts";
import { datagram, type UdpSocket } from "../../native/udp-socket.ts";
import type { ConnectionSnapshot } from "../../snapshot.ts";
import { UDP_BUFFER_BYTES, type UdpSourceSpec } from "../../spec.ts";
import { whyUnwanted } from "./senders.ts";
import { looksLikeRtp } from "./stray-rtp.ts";

const FORGET_SENDER_MS = 3000;
const COMPLAIN_EVERY_MS = 5000;

/** What a protocol puts around the stream in each datagram. */
interface Wrapping {
  name: string;
  /** Moves the payload to the front, and returns its length: -1 for a datagram of another protocol. */
  unwrap(bytes: Buffer, length: number): number;
  /** What the last call found in the header. */
  header: RtpHeader;
}

export async function receiverBinding(spec: UdpSourceSpec): Promise<Binding> {
  const local = await resolve(spec.bind);
  const prepare = (socket: UdpSocket): void => {
    socket.growReceiveBuffer(UDP_BUFFER_BYTES);
    socket.set(OPTION.timestamp, 1);
    if (isMulticast(local.host)) joinGroup(socket, local.host, spec);
  };
  return { local, prepare };
}

/** Hears one sender at a time: a second one's datagrams would shred the stream. */
export class UdpInput implements Input {
  shortReceiveBuffer: Input["shortReceiveBuffer"];
  carriesRtp = false;
  readonly #spec: UdpSourceSpec;
  readonly #wrapping: Wrapping | undefined;
  readonly #status: EndpointStatus;
  readonly #consumer: InputConsumer;
  readonly #senderSockaddr = Buffer.alloc(SOCKADDR_BYTES);
  #sender: ConnectionSnapshot | undefined;
  #overflows = 0;
  /** On the steady clock: no unread datagram came before this. */
  #earliestArrival = clock();
  #complainedAt = Number.NEGATIVE_INFINITY;

  constructor(spec: UdpSourceSpec, status: EndpointStatus, consumer: InputConsumer, wrapping?: Wrapping) {
    this.#spec = spec;
    this.#wrapping = wrapping;
    this.#status = status;
    this.#consumer = consumer;
    status.port.open(
      () => receiverBinding(spec),
      (socket) => this.#listen(socket),
    );
  }

  get hasPeer(): boolean {
    return this.#sender !== undefined;
  }

  poll(now: number, hasTime: () => boolean): boolean {
    const { socket } = this.#status.port;
    const epochNow = Date.now();
    do {
      const length = socket?.receive() ?? -1;
      if (length < 0) {
        this.#earliestArrival = now;
        return true;
      }
      // The kernel stamps datagrams with the wall clock, which may be set at any moment.
      const arrival = now - (epochNow - datagram.arrival());
      this.#earliestArrival = Math.min(Math.max(arrival, this.#earliestArrival), now);
      if (length > 0) this.#take(length, this.#earliestArrival);
    } while (hasTime());
    return false;
  }

  sample(now: number): void {
    const overflows = this.#status.port.socket?.overflows() ?? this.#overflows;
    this.#status.droppedPackets += overflows - this.#overflows;
    this.#overflows = overflows;
    if (!this.#sender || now - this.#status.lastDataAt < FORGET_SENDER_MS) return;
    const sender = hostAndPort(fromSockaddr(this.#senderSockaddr));
    this.#sender = undefined;
    this.#status.enter("waiting", { code: "connection_lost", message: `The sender ${sender} stopped.` });
  }

  connections(): ConnectionSnapshot[] {
    return this.#sender ? [this.#sender] : [];
  }

  #listen(socket: UdpSocket): void {
    this.#overflows = socket.overflows();
    const grantedBytes = socket.receiveBufferBytes;
    if (grantedBytes < UDP_BUFFER_BYTES)
      this.shortReceiveBuffer = { grantedBytes, wantedBytes: UDP_BUFFER_BYTES };
    this.#status.enter("waiting");
    this.#status.log(
      "INFO",
      `${isMulticast(socket.local.host) ? "Joined" : "Listening on"} ${hostAndPort(socket.local)}.`,
    );
  }

  #take(length: number, time: number): void {
    const { bytes } = datagram;
    const payloadLength = this.#wrapping?.unwrap(bytes, length) ?? length;
    if (payloadLength === 0) return;
    if (payloadLength > 0 && this.#admit(time)) {
      this.carriesRtp = !this.#wrapping && looksLikeRtp(bytes, length);
      this.#consumer.deliver(bytes, payloadLength, time, this.#wrapping?.header);
    } else this.#drop(payloadLength < 0, time);
  }

  #admit(time: number): boolean {
    if (this.#sender && isSameSockaddr(datagram.sender, this.#senderSockaddr)) return true;
    if (this.#sender && !this.#consumer.isAbandoned(time)) return false;
    if (whyUnwanted(this.#spec, datagram.sender)) return false;
    datagram.sender.copy(this.#senderSockaddr);
    const peer = fromSockaddr(datagram.sender);
    const connectedAt = Date.now();
    this.#sender = {
      id: randomUUID(),
      address: peer.host,
      port: peer.port,
      streamId: null,
      connectedAt,
      srt: null,
    };
    this.#consumer.restart();
    this.#status.enter("waiting");
    this.#status.log("INFO", `Receiving from ${hostAndPort(peer)}.`);
    return true;
  }

  #drop(isMalformed: boolean, time: number): void {
    this.#status.droppedPackets++;
    if (time - this.#complainedAt < COMPLAIN_EVERY_MS) return;
    this.#complainedAt = time;
    const peer = fromSockaddr(datagram.sender);
    if (isMalformed)
      this.#status.log("WARN", `${hostAndPort(peer)} sends datagrams that are not ${this.#wrapping?.name}.`);
    else this.#status.refuse(peer, whyUnwanted(this.#spec, datagram.sender) ?? "source_busy");
  }
}
