import { isIPv4 } from "node:net";
import koffi from "koffi";
import type { Address } from "../spec.ts";
import {
  AF_INET,
  AF_INET6,
  checked,
  LINUX,
  lastSystemError,
  libc,
  MSG_DONTWAIT,
  OPTION,
  SOCK_DGRAM,
  type SocketOption,
} from "./libc.ts";
import { SOCKADDR_BYTES, toSockaddr } from "./sockaddr.ts";

const MAX_DISCARDS = 10_000;
/** How a path says that its MTU is too small, or that its device cannot add the checksums. */
const CANNOT_SEGMENT = new Set<string | undefined>(["EINVAL", "EMSGSIZE", "EIO"]);
const control = Buffer.alloc(64);
const TIMESTAMP_OFFSET = LINUX ? 16 : 12;

/** The last datagram that any socket received. It is valid until the next `receive`. */
export const datagram = {
  bytes: Buffer.alloc(65_536),
  sender: Buffer.alloc(SOCKADDR_BYTES),
  control,
  /** When the kernel got it, in epoch milliseconds. */
  arrival: (): number =>
    control.readUInt32LE(TIMESTAMP_OFFSET) * 1000 + control.readUInt32LE(TIMESTAMP_OFFSET + 8) / 1000,
};

/** A C struct of pointers and sizes, in memory that the garbage collector does not move. */
function struct(...fields: (ArrayBufferView | number)[]): Buffer {
  const memory = Buffer.from(new ArrayBuffer(fields.length * 8));
  for (const [index, field] of fields.entries()) {
    memory.writeBigUInt64LE(typeof field === "number" ? BigInt(field) : koffi.address(field), index * 8);
  }
  return memory;
}

// Kept together, because the header holds only the address of the vector.
const vector = struct(datagram.bytes, datagram.bytes.length);
const message = { vector, header: struct(datagram.sender, 0, vector, 1, control, 0, 0) };

/** Reads into `datagram`. Returns the length, or -1 when nothing waits. */
export function receiveFrom(fd: number): number {
  message.header[8] = SOCKADDR_BYTES;
  message.header[40] = control.length;
  return libc.receive(fd, message.header, MSG_DONTWAIT);
}

/**
 * A socket that the engine polls. Node's `dgram` wakes the process for each datagram, which costs three
 * times the CPU, and cannot hand its socket to libsrt.
 */
export class UdpSocket {
  readonly fd: number;
  readonly family: 4 | 6;
  readonly local: Address;
  isOpen = true;
  #canSegment = LINUX;
  #segmentBytes = 0;

  /** Binds an address that overlaps those of `own`. A packet goes to the narrowest that fits. */
  static beside(own: UdpSocket[], local: Address, prepare?: (socket: UdpSocket) => void): UdpSocket {
    const share = (sockets: UdpSocket[], value: number): void => {
      if (own.length > 0) for (const socket of sockets) socket.set(OPTION.reusePort, value);
    };
    share(own, 1);
    try {
      const socket = new UdpSocket(local, (unbound) => {
        share([unbound], 1);
        prepare?.(unbound);
      });
      share([socket], 0);
      return socket;
    } finally {
      share(own, 0);
    }
  }

  /** `prepare` sets the options that must precede the bind. */
  constructor(local: Address, prepare?: (socket: UdpSocket) => void) {
    this.local = local;
    this.family = isIPv4(local.host) ? 4 : 6;
    this.fd = checked(libc.socket(this.family === 4 ? AF_INET : AF_INET6, SOCK_DGRAM, 0));
    try {
      if (this.family === 6) this.set(OPTION.ipv6Only, 0);
      // Linux would deliver the groups that any other socket on the machine has joined.
      if (LINUX) this.#trySet(OPTION.linuxEveryGroup4, 0);
      if (LINUX && this.family === 6) this.#trySet(OPTION.linuxEveryGroup6, 0);
      prepare?.(this);
      const sockaddr = toSockaddr(local);
      checked(libc.bind(this.fd, sockaddr, sockaddr.length));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  set([level, name]: SocketOption, value: number | ArrayBufferView): void {
    const bytes = typeof value === "number" ? Int32Array.of(value) : value;
    checked(libc.setOption(this.fd, level, name, bytes, bytes.byteLength));
  }

  get receiveBufferBytes(): number {
    const bytes = new Int32Array(1);
    libc.getOption(this.fd, ...OPTION.receiveBuffer, bytes, Uint32Array.of(bytes.byteLength));
    // Linux tells twice what it granted, the other half being for its own records.
    return (bytes[0] ?? 0) / (LINUX ? 2 : 1);
  }

  /** Goes past the system's limit where the process may, and takes what it can get otherwise. */
  growReceiveBuffer(bytes: number): void {
    if (this.receiveBufferBytes >= bytes || (LINUX && this.#trySet(OPTION.linuxForcedReceiveBuffer, bytes)))
      return;
    this.#trySet(OPTION.receiveBuffer, bytes);
  }

  receive(): number {
    return receiveFrom(this.fd);
  }

  /** Bounded, since a flood would never let it end. */
  discardUnread(): void {
    for (let reads = 0; reads < MAX_DISCARDS && this.receive() >= 0; reads++);
  }

  send(bytes: Uint8Array, sockaddr: Buffer): boolean {
    return libc.sendTo(this.fd, bytes, bytes.length, MSG_DONTWAIT, sockaddr, sockaddr.length) >= 0;
  }

  /**
   * Sends `bytes` as datagrams of `size`, in one system call where the kernel can cut them (`UDP_SEGMENT`).
   * Returns how many bytes went out before the first failure.
   */
  sendMany(bytes: Uint8Array, size: number, sockaddr: Buffer): number {
    // A lone datagram passes uncut with any setting that is not below its size.
    const fits = bytes.length > size ? size === this.#segmentBytes : size <= (this.#segmentBytes || size);
    if (!fits && this.#canSegment) this.#segmentAt(size);
    if (this.#canSegment) {
      if (this.send(bytes, sockaddr)) return bytes.length;
      if (!CANNOT_SEGMENT.has(lastSystemError().code)) return 0;
      this.#segmentAt(0);
    }
    let sent = 0;
    while (sent < bytes.length && this.send(bytes.subarray(sent, sent + size), sockaddr)) sent += size;
    return Math.min(sent, bytes.length);
  }

  /** Datagrams that found the receive buffer full. Only Linux tells. */
  overflows(): number {
    const info = new Uint32Array(9);
    if (LINUX) libc.getOption(this.fd, ...OPTION.linuxMemoryInfo, info, Uint32Array.of(info.byteLength));
    return info[8] ?? 0;
  }

  close(): void {
    if (this.isOpen) libc.close(this.fd);
    this.isOpen = false;
  }

  /** Zero turns it off for good. */
  #segmentAt(size: number): void {
    this.#canSegment = this.#trySet(OPTION.linuxSegmentBytes, size) && size > 0;
    this.#segmentBytes = size;
  }

  #trySet(option: SocketOption, value: number): boolean {
    return libc.setOption(this.fd, ...option, Int32Array.of(value), 4) === 0;
  }
}
