import { BlockList, isIP, isIPv6 } from "node:net";

/** A host in its one canonical spelling, IPv6 without brackets, and the port if one was written. */
export interface Authority {
  name: string;
  port?: number;
}

const LOOPBACK_NAME = /^((.+\.)?localhost|localhost\.localdomain|ip6-localhost|ip6-loopback)$/;
const NAME_AND_PORT = /^(\[[\da-f:.]+\]|[\p{L}\p{N}_.-]+)(?::(\d{1,5}))?$/iu;

// A BlockList also matches the IPv4-mapped IPv6 form of its IPv4 rules.
const loopback = new BlockList();
loopback.addSubnet("127.0.0.0", 8);
loopback.addAddress("::1", "ipv6");
const wildcard = new BlockList();
wildcard.addAddress("0.0.0.0");
wildcard.addAddress("::", "ipv6");

function isListed(list: BlockList, name: string): boolean {
  return isIP(name) !== 0 && list.check(name, isIPv6(name) ? "ipv6" : "ipv4");
}

/** Parses `name`, `name:port`, `[ipv6]:port` or a bare IPv6 address; undefined for anything else. */
export function parseAuthority(text: string): Authority | undefined {
  const bracketed = isIPv6(text) ? `[${text.replace(/%.*/, "")}]` : text;
  const [, host, port] = NAME_AND_PORT.exec(bracketed) ?? [];
  if (!host || !URL.canParse(`http://${bracketed}`)) return undefined;
  // The URL parser reads 127.1, 0x7f000001 and 0:0:0:0:0:0:0:1 as the system's resolver does.
  const name = new URL(`http://${host}`).hostname.replace(/^\[|\]$|\.$/g, "");
  return port === undefined ? { name } : { name, port: Number(port) };
}

/** Whether only this machine can reach an address, however it is spelt. */
export function isLoopback(host: string): boolean {
  const name = parseAuthority(host.trim())?.name;
  return name !== undefined && (LOOPBACK_NAME.test(name) || isListed(loopback, name));
}

/** Whether binding an address listens on every interface, as Node does for an empty one too. */
export function isWildcard(host: string): boolean {
  const name = parseAuthority(host.trim())?.name;
  return name === undefined ? host.trim() === "" : isListed(wildcard, name);
}
