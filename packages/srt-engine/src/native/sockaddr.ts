import ipaddr from "ipaddr.js";
import type { Address } from "../spec.ts";
import { AF_INET, AF_INET6, LINUX, libc } from "./libc.ts";

export const SOCKADDR_BYTES = 28;

export function interfaceIndex(name: string): number {
  const index = libc.interfaceIndex(name);
  if (index === 0) throw new Error(`there is no interface ${name}`);
  return index;
}

/** Encodes an IP address, which may name its zone as in `fe80::1%eth0`. */
export function toSockaddr({ host, port }: Address): Buffer {
  const [ip = host, zone] = host.split("%");
  const bytes = ipaddr.parse(ip).toByteArray();
  const isIpv4 = bytes.length === 4;
  const sockaddr = Buffer.alloc(isIpv4 ? 16 : SOCKADDR_BYTES);
  const family = isIpv4 ? AF_INET : AF_INET6;
  sockaddr.set(LINUX ? [family, 0] : [sockaddr.length, family]);
  sockaddr.writeUInt16BE(port, 2);
  sockaddr.set(bytes, isIpv4 ? 4 : 8);
  if (zone) sockaddr.writeUInt32LE(Number(zone) || interfaceIndex(zone), 24);
  return sockaddr;
}

const holdsIpv4 = (sockaddr: Buffer): boolean => sockaddr[LINUX ? 0 : 1] === AF_INET;

/** An IPv4 peer of a dual-stack socket comes back as plain IPv4. */
export function fromSockaddr(sockaddr: Buffer): Address {
  const ip = ipaddr.fromByteArray([
    ...(holdsIpv4(sockaddr) ? sockaddr.subarray(4, 8) : sockaddr.subarray(8, 24)),
  ]);
  return { host: ipaddr.process(ip.toString()).toString(), port: sockaddr.readUInt16BE(2) };
}

export function isSameSockaddr(a: Buffer, b: Buffer): boolean {
  const end = holdsIpv4(a) ? 8 : SOCKADDR_BYTES;
  for (let at = 0; at < end; at += 2) {
    if (a.readUInt16LE(at) !== b.readUInt16LE(at)) return false;
  }
  return true;
}
