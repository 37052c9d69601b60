// The encoders and viewers of every run. They share this process and its clock, so delays can be subtracted.
import { setTimeout as delay } from "node:timers/promises";
import { flagsFor } from "../../packages/srt-engine/src/kinds/srt/flags.ts";
import { checked, libc, OPTION } from "../../packages/srt-engine/src/native/libc.ts";
import { clock, srt } from "../../packages/srt-engine/src/native/libsrt.ts";
import { toSockaddr } from "../../packages/srt-engine/src/native/sockaddr.ts";
import { SrtPort } from "../../packages/srt-engine/src/native/srt-port.ts";
import { EVENT, message } from "../../packages/srt-engine/src/native/srt-socket.ts";
import { datagram, UdpSocket } from "../../packages/srt-engine/src/native/udp-socket.ts";
import { numberedChunk } from "../../test-support/src/numbered-stream.ts";

const LOG_NOTHING = 0;
srt.setLogLevel(LOG_NOTHING);

const CHUNK_BITS = 1316 * 8;
const QUIET_MS = 800;
const KEPT_SEND_TIMES = 1 << 14;
const loopback = (port) => ({ host: "127.0.0.1", port });

export async function until(condition, what, timeoutMs = 30_000) {
  const deadline = clock() + timeoutMs;
  while (!(await condition())) {
    if (clock() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await delay(2);
  }
}

/** One end of a link: `{ port, mode: "caller" | "listener" | "udp", latencyMs }`. */
export async function connect({ port, mode, latencyMs, streamId }, direction) {
  if (mode === "udp") return udpEnd(port, direction);
  // The latency is set late, so that the port's threads are scheduled as any encoder's or player's would be.
  const flags = flagsFor({ mode, latencyMs: 0, streamId, connectTimeoutMs: 30_000 }, direction);
  const own = new SrtPort(new UdpSocket(loopback(mode === "listener" ? port : 0)), flags);
  let socket = own.socket;
  socket.configure({ latencyMs });
  if (mode === "listener") socket.listen(1);
  else socket.connect(loopback(port));
  await until(() => {
    if (mode === "listener") socket = own.socket.accept()?.socket;
    return socket?.isConnected;
  }, `a connection on port ${port}`);
  return {
    send: (bytes, time) => socket.send(bytes, time),
    receive: () =>
      socket.read("events") & EVENT.readable ? message.bytes.subarray(0, Math.max(socket.receive(), 0)) : [],
    close() {
      if (socket !== own.socket) socket.close();
      own.close();
    },
  };
}

function udpEnd(port, direction) {
  const socket = new UdpSocket(loopback(direction === "receive" ? port : 0));
  socket.set(OPTION.receiveBuffer, 4 << 20);
  const sockaddr = toSockaddr(loopback(port));
  return {
    send: (bytes) => socket.send(bytes, sockaddr),
    receive: () => datagram.bytes.subarray(0, Math.max(socket.receive(), 0)),
    close: () => socket.close(),
  };
}

/** Ports that are held, so that what is sent to them reaches nobody else. */
export function udpSinks(count, { isRead = false } = {}) {
  // One that is never read keeps next to nothing.
  const prepare = (socket) => socket.set(OPTION.receiveBuffer, isRead ? 1 << 20 : 1);
  const sockets = Array.from({ length: count }, () => new UdpSocket(loopback(0), prepare));
  // One at a time, so that this process never pauses and then sends in a burst.
  let turn = 0;
  const timer = isRead && setInterval(() => sockets[turn++ % count].discardUnread(), 1);
  const sockaddr = Buffer.alloc(16);
  return {
    ports: sockets.map(
      ({ fd }) => checked(libc.localAddress(fd, sockaddr, Uint32Array.of(16))) || sockaddr.readUInt16BE(2),
    ),
    close() {
      clearInterval(timer);
      for (const socket of sockets) socket.close();
    },
  };
}

/** A paced stream from `senders` to `receiver`, of which every byte is checked. */
export class Stream {
  sent = 0;
  received = 0;
  damaged = 0;
  /** Skipped or repeated between the first chunk that came and the last. */
  misordered = 0;
  /** While this is an array, it collects the time from sending to receiving of every chunk. */
  delays;
  longestGapMs = 0;
  /** Between two steps. A gap no longer than this may be the machine's, and not the relay's. */
  longestPauseMs = 0;
  isSending = true;
  chunkAt = (number) => numberedChunk(number, this.encoder);
  #chunkMs;
  #startedAt;
  #sentAt = new Float64Array(KEPT_SEND_TIMES);
  #first;
  #last;
  #receivedAt;
  #steppedAt = clock();

  constructor(senders, receiver, megabits, encoder = 0) {
    Object.assign(this, { senders, receiver, encoder });
    this.#chunkMs = CHUNK_BITS / (megabits * 1000);
    // Independent encoders do not send in step.
    this.#startedAt = clock() + Math.random() * this.#chunkMs;
  }

  /** Chunks that were sent after the first one that came, and did not come. */
  get lost() {
    return this.sent - (this.#first ?? 0) - this.received;
  }

  step() {
    this.longestPauseMs = Math.max(this.longestPauseMs, clock() - this.#steppedAt);
    this.#steppedAt = clock();
    for (
      const now = clock();
      this.isSending && this.#startedAt + this.sent * this.#chunkMs <= now;
      this.sent++
    ) {
      const chunk = this.chunkAt(this.sent);
      this.#sentAt[this.sent % KEPT_SEND_TIMES] = now;
      for (const sender of this.senders) sender.send(chunk, now);
    }
    for (let bytes = this.receiver?.receive(); bytes?.length > 0; bytes = this.receiver.receive())
      this.#check(bytes);
  }

  #check(bytes) {
    const now = clock();
    const number = bytes.readUInt32BE(5);
    if (!bytes.equals(numberedChunk(number, bytes[4]))) this.damaged++;
    if (number !== (this.#last ?? number - 1) + 1) this.misordered++;
    this.delays?.push(now - this.#sentAt[number % KEPT_SEND_TIMES]);
    this.longestGapMs = Math.max(this.longestGapMs, now - (this.#receivedAt ?? now));
    this.#first ??= number;
    this.#last = number;
    this.#receivedAt = now;
    this.received++;
  }
}

/** Waits for as long as chunks still come, since a link whose handshake had to wait is late by that much. */
async function drain(streams) {
  for (const stream of streams) stream.isSending = false;
  const received = () => streams.reduce((sum, stream) => sum + stream.received, 0);
  let before;
  do {
    before = received();
    await delay(QUIET_MS);
  } while (received() > before && streams.some(({ lost }) => lost > 0));
}

/** Runs the streams every millisecond while `during` lasts. Then it lets them drain, and closes them. */
export async function play(streams, during) {
  const timer = setInterval(() => {
    for (const stream of streams) stream.step();
  }, 1);
  try {
    await until(
      () => streams.every(({ receiver, received }) => !receiver || received > 0),
      "the first packets",
    );
    const result = await during();
    await drain(streams);
    return result;
  } finally {
    clearInterval(timer);
    for (const { senders, receiver } of streams) {
      for (const end of [...senders, receiver]) end?.close();
    }
  }
}

export const faultsIn = (streams) =>
  streams.reduce(
    (sum, { lost, damaged, misordered }) => sum + Math.max(Math.abs(lost), misordered) + damaged,
    0,
  );
