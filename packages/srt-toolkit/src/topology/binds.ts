import type { Address, EndpointSpec } from "@patchbay/srt-engine";
import { covers, isMulticast, wildcardFor } from "../endpoints/hosts.ts";

/** The local port that an endpoint holds. One that only sends or dials holds none, unless it names one. */
export function bindOf(spec: EndpointSpec): Address | undefined {
  const { host, port } = spec.bind ?? {};
  if (port === undefined) return undefined;
  const anyAddress = "peer" in spec ? wildcardFor(spec.peer.host) : "0.0.0.0";
  return { host: host ?? anyAddress, port };
}

/** Whether two endpoints cannot both be open. Multicast receivers share their port. */
export function bindsClash(one: EndpointSpec, other: EndpointSpec): boolean {
  if (one.bind?.port !== other.bind?.port) return false;
  const [a, b] = [bindOf(one), bindOf(other)];
  if (!a || !b) return false;
  if (isMulticast(a.host) && isMulticast(b.host)) return false;
  return covers(a.host, b.host) || covers(b.host, a.host);
}
