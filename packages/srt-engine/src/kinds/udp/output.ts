import { isIP } from "node:net";
import { hostAndPort, isMulticast } from "../../addresses.ts";
import type { Batch, Run } from "../../endpoint/batch.ts";
import type { Binding } from "../../endpoint/binding.ts";
import { resolveAgain, resolveLocal, resolvePath } from "../../endpoint/resolve.ts";
import type { EndpointStatus } from "../../endpoint/status.ts";
import type { Output } from "../../endpoint/transport.ts";
import { IP_OPTION, lastSystemError, OPTION } from "../../native/libc.ts";
import { clock } from "../../native/libsrt.ts";
import { aimAtGroup } from "../../native/multicast.ts";
import { toSockaddr } from "../../native/sockaddr.ts";
import type { UdpSocket } from "../../native/udp-socket.ts";
import type { Address, UdpDestinationSpec } from "../../spec.ts";

const SEND_BUFFER_BYTES = 2 << 20;
/** UDP never learns that its peer has moved, so the name is looked up again. */
const LOOK_UP_EVERY_MS = 30_000;

export async function senderBinding(spec: UdpDestinationSpec): Promise<Binding> {
  const prepare = (socket: UdpSocket): void => aimAtGroup(socket, spec.multicastInterface);
  return { local: await resolveLocal(spec), prepare: isMulticast(spec.peer.host) ? prepare : undefined };
}

export class UdpOutput implements Output {
  readonly slackMs = 0;
  readonly #spec: UdpDestinationSpec;
  readonly #status: EndpointStatus;
  readonly #pack: (batch: Batch) => readonly Run[];
  #path: { socket: UdpSocket; remote: Address; sockaddr: Buffer } | undefined;
  #resolvedAt = clock();
  #failedSinceSample = false;

  constructor(spec: UdpDestinationSpec, status: EndpointStatus, pack = (batch: Batch) => batch.runs) {
    this.#pack = pack;
    this.#spec = spec;
    this.#status = status;
    status.port.open(
      () => resolvePath(spec),
      (socket, { remote }) => this.#open(socket, remote),
    );
  }

  get hasPeer(): boolean {
    return this.#path !== undefined;
  }

  send(batch: Batch): void {
    const path = this.#path;
    if (!path?.socket.isOpen) {
      this.#status.droppedPackets += batch.count;
      return;
    }
    for (const { bytes, chunkBytes } of this.#pack(batch)) {
      const sent = path.socket.sendMany(bytes, chunkBytes, path.sockaddr);
      if (sent < bytes.length) this.#noteFailure(Math.ceil((bytes.length - sent) / chunkBytes));
      this.#status.bytes += sent;
      if (sent > 0) this.#status.lastDataAt = batch.time(batch.count - 1);
    }
  }

  sample(now: number): void {
    const path = this.#path;
    if (!path) return;
    if (!this.#failedSinceSample) this.#status.enter("waiting");
    this.#failedSinceSample = false;
    if (isIP(this.#spec.peer.host) || now - this.#resolvedAt < LOOK_UP_EVERY_MS) return;
    this.#resolvedAt = now;
    resolveAgain(this.#spec.peer, path.remote)
      .then((remote) => {
        path.remote = remote;
        path.sockaddr = toSockaddr(remote);
      })
      .catch((error: Error) => this.#status.log("WARN", `${error.message} Its last address stays in use.`));
  }

  #noteFailure(packets: number): void {
    this.#status.droppedPackets += packets;
    if (this.#failedSinceSample) return;
    this.#failedSinceSample = true;
    const message = `Cannot send to ${hostAndPort(this.#spec.peer)}: ${lastSystemError().message}.`;
    this.#status.enter("waiting", { code: "send_failed", message });
  }

  #open(socket: UdpSocket, remote: Address): void {
    socket.set(OPTION.sendBuffer, SEND_BUFFER_BYTES);
    if (isMulticast(remote.host)) aimAtGroup(socket, this.#spec.multicastInterface, this.#spec.multicastTtl);
    const { tos, unicastTtl } = this.#spec;
    if (tos !== undefined) socket.set(IP_OPTION[socket.family].tos, tos);
    if (unicastTtl !== undefined) socket.set(IP_OPTION[socket.family].hops, unicastTtl);
    this.#path = { socket, remote, sockaddr: toSockaddr(remote) };
    this.#status.enter("waiting");
    this.#status.log("INFO", `Sending to ${hostAndPort(remote)}.`);
  }
}
