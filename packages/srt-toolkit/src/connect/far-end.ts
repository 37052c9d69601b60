import { isIP } from "node:net";
import { type Address, DEFAULT_LATENCY_MS, type EndpointSpec } from "@patchbay/srt-engine";
import { isLoopback, isMulticast, isPrivate, isWildcard, wildcardFor } from "../endpoints/hosts.ts";
import type { EndpointKind } from "../endpoints/schema.ts";
import type { Network } from "../interfaces/network.ts";

/** What the other end of a link must be set to, whichever program it is. */
export interface FarEnd extends Address {
  protocol: "srt" | "udp" | "rtp";
  /** Whether it sends the media, or receives it. */
  sends: boolean;
  mode?: "caller" | "listener" | "rendezvous";
  /** For a rendezvous, the port that it must dial from. */
  localPort?: number;
  latencyMs?: number;
  passphrase?: string;
  keyLength?: number;
  streamId?: string;
}

/** The address of this gateway that the far end should use for a socket bound to `bound`. */
function hostToGive(bound: string, network: Network): string {
  if (isMulticast(bound)) return bound;
  if (network.publicHost) return network.publicHost;
  if (!isWildcard(bound)) return bound;
  return (
    network.externalAddresses().find((address) => bound !== "0.0.0.0" || isIP(address) === 4) ?? "127.0.0.1"
  );
}

/** The address on which the far end must listen for what is sent to `peer`. */
function listeningAt(peer: Address): Address {
  if (isMulticast(peer.host) || isLoopback(peer.host)) return peer;
  return { host: wildcardFor(peer.host), port: peer.port };
}

export function farEndOf(kind: EndpointKind, spec: EndpointSpec, network: Network): FarEnd {
  const link = { protocol: spec.protocol, sends: kind === "source" };
  const towards = ({ host, port }: Address) => ({ host: hostToGive(host, network), port });
  if (spec.protocol !== "srt")
    return { ...link, ...("peer" in spec ? listeningAt(spec.peer) : towards(spec.bind)) };

  const { latencyMs = DEFAULT_LATENCY_MS, passphrase, keyLength, streamId } = spec;
  const srt = { ...link, latencyMs, passphrase, keyLength };
  if (spec.mode === "caller") return { ...srt, mode: "listener", ...listeningAt(spec.peer) };
  if (spec.mode === "listener") return { ...srt, mode: "caller", streamId, ...towards(spec.bind) };
  return { ...srt, mode: "rendezvous", localPort: spec.peer.port, ...towards(spec.bind) };
}

/** What may keep the far end from reaching a socket bound to `bound`. */
export function reachabilityWarning(bound: string, network: Network): string | undefined {
  if (isLoopback(bound)) {
    return `It is bound to ${bound}, which cannot be reached from another machine. Set its local address to 0.0.0.0.`;
  }
  const given = hostToGive(bound, network);
  if (network.publicHost || !(isPrivate(given) || isLoopback(given))) return undefined;
  return `${given} cannot be reached from outside this network. For a crew elsewhere, forward the UDP port and start the gateway with --public-host.`;
}
