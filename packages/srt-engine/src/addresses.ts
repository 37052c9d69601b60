import { isIP, isIPv4 } from "node:net";
import ipaddr from "ipaddr.js";
import type { Address, EndpointSpec } from "./spec.ts";

/** False for a host name. */
export const isMulticast = (host: string): boolean =>
  isIP(host) !== 0 && ipaddr.process(host).range() === "multicast";

/** The local address that an endpoint asks for, if its kind has one. */
export const bindOf = (spec: EndpointSpec): Partial<Address> | undefined =>
  "bind" in spec ? spec.bind : undefined;

export const hostAndPort = ({ host, port }: Address): string =>
  host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;

/** Whether a socket bound to `wide` also holds `narrow`. A host name might be any address. */
export function covers(wide: Address, narrow: Address): boolean {
  if (wide.port === 0 || wide.port !== narrow.port) return false;
  if (!isIP(wide.host) || !isIP(narrow.host)) return true;
  const [outer, inner] = [ipaddr.process(wide.host).toString(), ipaddr.process(narrow.host).toString()];
  return outer === inner || outer === "::" || (outer === "0.0.0.0" && isIPv4(inner));
}

export const isSameAddress = (one: Address, other: Address): boolean =>
  covers(one, other) && covers(other, one);

/** Whether two addresses cannot both be bound. Multicast receivers share their port. */
export const clash = (one: Address, other: Address): boolean =>
  !(isMulticast(one.host) && isMulticast(other.host)) && (covers(one, other) || covers(other, one));
