import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

const HOST_NAME = /^(?=.{1,254}$)([a-z0-9_][a-z0-9_-]{0,62}\.)*[a-z0-9_][a-z0-9_-]{0,62}\.?$/i;
// Resolvers read 10.1, 010.0.0.1 and 0x7f.1 as addresses, and not always as the same one.
const ENDS_IN_NUMBER = /(^|\.)(\d+|0x[0-9a-f]*)\.?$/i;
const MOST_REMEMBERED = 20_000;

/** A host as people type it, without spaces or brackets. */
export const tidyHost = (typed: string): string => typed.trim().replace(/^\[(.*)\]$/, "$1");

/** Why some text is no host. It is not repeated: it may be a pasted URL. */
export function whyNoHost(host: string): string | undefined {
  if (isIP(host) || (HOST_NAME.test(host) && !ENDS_IN_NUMBER.test(host))) return undefined;
  if (host.includes("://")) return "give a whole URL as url instead";
  if (/^(\[.*\]|[^:]*):\d+$/.test(host)) return "give the port in its own field";
  return "must be a host name, or an IPv4 or IPv6 address";
}

/** Parsing an address is slow, and a check compares all the endpoints on a port with each other. */
function remembering<Value>(read: (host: string) => Value): (host: string) => Value {
  const known = new Map<string, Value>();
  return (host) => {
    if (known.size > MOST_REMEMBERED) known.clear();
    if (!known.has(host)) known.set(host, read(host));
    return known.get(host) as Value;
  };
}

/** One spelling for each host, so that two can be compared. */
export const canonicalHost = remembering((host): string => {
  if (isIP(host)) return ipaddr.process(host).toString();
  const name = host.toLowerCase().replace(/\.$/, "");
  return name === "localhost" || name.endsWith(".localhost") ? "127.0.0.1" : name;
});

const rangeOf = remembering((host): string | undefined => {
  const canonical = canonicalHost(host);
  return isIP(canonical) ? ipaddr.parse(canonical).range() : undefined;
});

export const isGroup = (host: string): boolean => rangeOf(host) === "multicast";
export const isLoopback = (host: string): boolean => rangeOf(host) === "loopback";
export const isWildcard = (host: string): boolean => ["0.0.0.0", "::"].includes(canonicalHost(host));
export const isPrivate = (host: string): boolean =>
  ["private", "uniqueLocal", "linkLocal", "carrierGradeNat"].includes(rangeOf(host) ?? "");

/** The wildcard address from which a peer can be reached. A name is taken for IPv4. */
export const wildcardFor = (peer: string): string => (isIP(peer) === 6 ? "::" : "0.0.0.0");

/** Whether a socket bound to `bound` receives what is sent to the local address `host`. */
export function covers(bound: string, host: string): boolean {
  const [wide, narrow] = [canonicalHost(bound), canonicalHost(host)];
  return wide === narrow || wide === "::" || (wide === "0.0.0.0" && isIP(narrow) !== 6);
}

export function isAddressOrRange(text: string): boolean {
  const [address = "", ...prefix] = text.split("/");
  return isIP(address) !== 0 && (prefix.length === 0 || ipaddr.isValidCIDR(text));
}
