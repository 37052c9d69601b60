import type { EndpointSpec } from "@patchbay/srt-engine";
import { canonicalHost, covers, isMulticast } from "../endpoints/hosts.ts";
import type { Endpoint } from "../endpoints/schema.ts";
import type { Network } from "../interfaces/network.ts";
import { bindOf } from "./binds.ts";

export interface PlacedEndpoint {
  endpoint: Endpoint;
  spec: EndpointSpec;
}

/** Whether what `from` sends or dials arrives at `to`, on this machine. */
function reaches(from: EndpointSpec, to: EndpointSpec, network: Network): boolean {
  const answers = to.protocol === "srt" ? to.mode !== "caller" : !("peer" in to);
  return answers && (from.protocol === "srt") === (to.protocol === "srt") && aimsAt(from, to, network);
}

/** Whether the peer of `from` is the address that `to` binds. */
export function aimsAt(from: EndpointSpec, to: EndpointSpec, network: Network): boolean {
  const bind = bindOf(to);
  if (!("peer" in from) || bind?.port !== from.peer.port) return false;
  const { host } = from.peer;
  if (isMulticast(host) || isMulticast(bind.host)) return canonicalHost(host) === canonicalHost(bind.host);
  // The machine's own name may stand for any of its addresses.
  if (network.isOwnName(host) || network.isOwnName(bind.host)) return network.isLocal(host);
  return network.isLocal(host) && covers(bind.host, host);
}

/** For each route, the routes that one of its destinations feeds. */
function feeds(placed: PlacedEndpoint[], network: Network): Map<string, string[]> {
  const byPort = new Map<number | undefined, PlacedEndpoint[]>();
  for (const one of placed) {
    const port = bindOf(one.spec)?.port;
    if (port !== undefined) byPort.set(port, [...(byPort.get(port) ?? []), one]);
  }
  const fed = new Map<string, string[]>();
  for (const from of placed) {
    const listeners = "peer" in from.spec ? byPort.get(from.spec.peer.port) : undefined;
    for (const to of listeners ?? []) {
      if (from.endpoint.kind === to.endpoint.kind || !reaches(from.spec, to.spec, network)) continue;
      // Media runs from the destination to the source, whichever of them dials.
      const [giver, taker] = from.endpoint.kind === "destination" ? [from, to] : [to, from];
      fed.set(giver.endpoint.routeId, [...(fed.get(giver.endpoint.routeId) ?? []), taker.endpoint.routeId]);
    }
  }
  return fed;
}

/** The shortest chain of routes by which a route would feed itself, starting and ending with it. */
export function findLoop(routeId: string, placed: PlacedEndpoint[], network: Network): string[] | undefined {
  const fed = feeds(placed, network);
  const chains = new Map([[routeId, [routeId]]]);
  for (const [last, chain] of chains) {
    for (const next of fed.get(last) ?? []) {
      if (next === routeId) return [...chain, next];
      if (!chains.has(next)) chains.set(next, [...chain, next]);
    }
  }
  return undefined;
}
