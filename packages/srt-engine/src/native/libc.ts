import { getSystemErrorMap } from "node:util";
import koffi from "koffi";

export const LINUX = process.platform === "linux";
const library = koffi.load(null);

type Call = (...args: (number | string | ArrayBufferView)[]) => number;
const call = (prototype: string): Call => library.func(prototype);

export const libc = {
  socket: call("int socket(int, int, int)"),
  bind: call("int bind(int, const void *, uint32_t)"),
  setOption: call("int setsockopt(int, int, int, const void *, uint32_t)"),
  getOption: call("int getsockopt(int, int, int, void *, void *)"),
  receive: call("intptr_t recvmsg(int, void *, int)"),
  sendTo: call("intptr_t sendto(int, const void *, size_t, int, const void *, uint32_t)"),
  connect: call("int connect(int, const void *, uint32_t)"),
  localAddress: call("int getsockname(int, void *, void *)"),
  shutdown: call("int shutdown(int, int)"),
  duplicateOnto: call("int dup2(int, int)"),
  close: call("int close(int)"),
  interfaceIndex: call("uint32_t if_nametoindex(const char *)"),
  alarm: call("uint32_t alarm(uint32_t)"),
  /** Linux only. */
  processControl: LINUX ? call("int prctl(int, unsigned long)") : undefined,
  /** Linux only. */
  getScheduler: LINUX ? call("int sched_getscheduler(int)") : undefined,
  /** Linux only. */
  setScheduler: LINUX ? call("int sched_setscheduler(int, int, const void *)") : undefined,
  /** Linux only. */
  memoryFile: LINUX ? call("int memfd_create(const char *, uint32_t)") : undefined,
  /** Linux only. */
  mapMemory: LINUX ? library.func("void *mmap(void *, size_t, int, int, int, int64_t)") : undefined,
};

const pick = (linux: number, mac: number): number => (LINUX ? linux : mac);

export const AF_INET = 2;
export const AF_INET6 = pick(10, 30);
/** On Linux, with `SOCK_CLOEXEC`. */
export const SOCK_DGRAM = pick(0x80002, 2);
export const MSG_DONTWAIT = pick(0x40, 0x80);

export type SocketOption = readonly [level: number, name: number];

const SOCKET = pick(1, 0xffff);
const IP = 0;
const UDP = 17;
const IPV6 = 41;

export const OPTION = {
  reuseAddress: [SOCKET, pick(2, 4)],
  reusePort: [SOCKET, pick(15, 0x200)],
  sendBuffer: [SOCKET, pick(7, 0x1001)],
  receiveBuffer: [SOCKET, pick(8, 0x1002)],
  receiveTimeout: [SOCKET, pick(20, 0x1006)],
  timestamp: [SOCKET, pick(29, 0x400)],
  linuxForcedReceiveBuffer: [SOCKET, 33],
  linuxSegmentBytes: [UDP, 103],
  linuxInterface: [SOCKET, 62],
  linuxMemoryInfo: [SOCKET, 55],
  linuxEveryGroup4: [IP, 49],
  linuxEveryGroup6: [IPV6, 29],
  ipv6Only: [IPV6, pick(26, 27)],
} as const;

export const IP_OPTION = {
  4: { tos: [IP, pick(1, 3)], hops: [IP, pick(2, 4)] },
  6: { tos: [IPV6, pick(67, 36)], hops: [IPV6, pick(16, 4)] },
} as const;

export const MULTICAST_OPTION = {
  4: { interface: [IP, pick(32, 9)], hops: [IP, pick(33, 10)] },
  6: { interface: [IPV6, pick(17, 9)], hops: [IPV6, pick(18, 10)] },
} as const;

const byIndex = (level: number) =>
  ({ join: [level, pick(42, 80)], joinSender: [level, pick(46, 82)], block: [level, pick(43, 84)] }) as const;

/** RFC 3678's options, which name an interface by its index. macOS refuses them an index of 0. */
export const MEMBERSHIP_BY_INDEX = { 4: byIndex(IP), 6: byIndex(IPV6) } as const;

/** The older options, with which the routing table picks the interface. */
export const MEMBERSHIP_BY_ROUTE = {
  4: { join: [IP, pick(35, 12)], joinSender: [IP, pick(39, 70)], block: [IP, pick(38, 72)] },
  6: { join: [IPV6, pick(20, 12)] },
} as const;

/** The error of the system call that has just failed, with Node's `code`. */
export function lastSystemError(): NodeJS.ErrnoException {
  const errno = koffi.errno();
  const [code, message] = getSystemErrorMap().get(-errno) ?? ["UNKNOWN", `error ${errno}`];
  return Object.assign(new Error(message), { code });
}

export function checked(result: number): number {
  if (result < 0) throw lastSystemError();
  return result;
}
