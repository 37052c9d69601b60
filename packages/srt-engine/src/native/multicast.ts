import ipaddr from "ipaddr.js";
import type { UdpSourceSpec } from "../spec.ts";
import { LINUX, MEMBERSHIP_BY_INDEX, MEMBERSHIP_BY_ROUTE, MULTICAST_OPTION, OPTION } from "./libc.ts";
import { interfaceIndex, toSockaddr } from "./sockaddr.ts";
import type { UdpSocket } from "./udp-socket.ts";

const STORAGE_BYTES = 128;
const NOTHING = [0, 0, 0, 0];

type Membership = (action: "join" | "joinSender" | "block", sender?: string) => void;

const bytesOf = (address: string) => ipaddr.parse(address).toByteArray();

/** A `group_req` or a `group_source_req`: the interface, then each address in a `sockaddr_storage`. */
function indexRequest(index: number, ...addresses: string[]): Buffer {
  const start = LINUX ? 8 : 4;
  const request = Buffer.alloc(start + addresses.length * STORAGE_BYTES);
  request.writeUInt32LE(index);
  for (const [at, host] of addresses.entries()) {
    request.set(toSockaddr({ host, port: 0 }), start + at * STORAGE_BYTES);
  }
  return request;
}

/** An `ip_mreq`, an `ipv6_mreq` or an `ip_mreq_source`, with no interface. */
function routeRequest(group: string, sender?: string): Buffer {
  const from = sender ? bytesOf(sender) : [];
  return Buffer.from([bytesOf(group), ...(LINUX ? [NOTHING, from] : [from, NOTHING])].flat());
}

/** macOS reads no index from the older IPv4 options, so a chosen interface always goes by RFC 3678's. */
function membershipOf(socket: UdpSocket, group: string, index: number): Membership {
  const { family } = socket;
  return (action, sender) => {
    if (index === 0 && (family === 4 || action === "join")) {
      const option = family === 4 ? MEMBERSHIP_BY_ROUTE[4][action] : MEMBERSHIP_BY_ROUTE[6].join;
      socket.set(option, routeRequest(group, sender));
    } else {
      socket.set(
        MEMBERSHIP_BY_INDEX[family][action],
        indexRequest(index, group, ...(sender ? [sender] : [])),
      );
    }
  };
}

/** With `senders`, the join is source-specific: the network is asked for their datagrams alone. */
export function joinGroup(socket: UdpSocket, group: string, spec: UdpSourceSpec): void {
  const { multicastInterface, senders = [], blockedSenders = [] } = spec;
  const index = multicastInterface ? interfaceIndex(multicastInterface) : 0;
  const ask = membershipOf(socket, group, index);
  socket.set(OPTION.reuseAddress, 1);
  // Linux would also deliver what other sockets joined on other interfaces.
  if (LINUX && index) socket.set(OPTION.linuxInterface, index);
  for (const sender of senders) ask("joinSender", sender);
  if (senders.length > 0) return;
  ask("join");
  for (const sender of blockedSenders) ask("block", sender);
}

export function aimAtGroup(socket: UdpSocket, interfaceName?: string, hops?: number): void {
  const options = MULTICAST_OPTION[socket.family];
  if (hops !== undefined) socket.set(options.hops, hops);
  if (!interfaceName) return;
  const index = interfaceIndex(interfaceName);
  // IPv4 takes an `ip_mreqn`: two addresses, then the index.
  const choice = socket.family === 4 ? Buffer.from(Uint32Array.of(0, 0, index).buffer) : index;
  socket.set(options.interface, choice);
}
