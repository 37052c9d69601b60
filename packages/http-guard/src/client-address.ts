import { BlockList, isIP, isIPv4 } from "node:net";
import { parseAuthority } from "./addresses.ts";

/** Gives a request's client from the address of its connection and its `X-Forwarded-For` header. */
export type ClientAddress = (peer: string | undefined, forwardedFor?: string | null) => string | undefined;

const familyOf = (address: string) => (isIPv4(address) ? "ipv4" : "ipv6");

/** The eight groups of an IPv6 address that is in its canonical spelling. */
function groupsOf(address: string): string[] {
  const [head = [], tail = []] = address.split("::").map((part) => part.split(":").filter(Boolean));
  return [...head, ...Array<string>(8 - head.length - tail.length).fill("0"), ...tail];
}

/** An IP address in one spelling, without the port that some proxies add. IPv4 is never in its IPv6 form. */
function ipAddress(text: string): string | undefined {
  const name = parseAuthority(text.trim())?.name;
  if (name === undefined || isIP(name) === 0) return undefined;
  if (!/^::ffff:\w+:\w+$/.test(name)) return name;
  const pairs = groupsOf(name).map((group) => Number.parseInt(group, 16));
  return pairs
    .slice(6)
    .flatMap((pair) => [pair >> 8, pair & 255])
    .join(".");
}

/** The network of so many bits, a multiple of 16, that an IPv6 address is in. Undefined for anything else. */
export function ipv6Network(client: string, bits: number): string | undefined {
  const address = ipAddress(client);
  if (address === undefined || isIPv4(address)) return undefined;
  return `${groupsOf(address)
    .slice(0, bits / 16)
    .join(":")}::/${bits}`;
}

function listOf(proxies: readonly string[]): BlockList {
  const list = new BlockList();
  const entries = proxies.flatMap((text) => text.match(/[^\s,]+/g) ?? []);
  for (const entry of entries.flatMap((text) => (/^localhost$/i.test(text) ? ["127.0.0.1", "::1"] : text))) {
    const [, address = "", bits] = /^\[?([^/\]]*)\]?(?:\/(\d+))?$/.exec(entry) ?? [];
    const most = isIPv4(address) ? 32 : 128;
    const prefix = Number(bits ?? most);
    if (isIP(address) === 0 || prefix > most)
      throw new Error(`The trusted proxy "${entry}" is not an IP address, or a range such as 10.0.0.0/24.`);
    if (prefix === 0)
      throw new Error(`Trusting "${entry}" would let anyone claim any address. Name the proxy's own.`);
    list.addSubnet(address, prefix, familyOf(address));
  }
  return list;
}

/** Believes `X-Forwarded-For` only as far as it was written by these addresses or ranges. Throws for a bad one. */
export function clientAddress(trustedProxies: readonly string[] = []): ClientAddress {
  const trusted = listOf(trustedProxies);
  return (peer, forwardedFor) => {
    let client = ipAddress(peer ?? "");
    // Each proxy adds its own peer at the end, so whatever is before the first stranger is that stranger's word.
    const hops = forwardedFor?.split(",") ?? [];
    while (client !== undefined && trusted.check(client, familyOf(client))) {
      const earlier = ipAddress(hops.pop() ?? "");
      if (earlier === undefined) break;
      client = earlier;
    }
    return client;
  };
}
