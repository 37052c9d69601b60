import { isIP } from "node:net";
import type { Address, DestinationSpec, EndpointSpec, SourceSpec, SrtSpec } from "@patchbay/srt-engine";
import type { Network } from "../interfaces/network.ts";
import { FieldError } from "../tools/errors.ts";
import { isLoopback, isMulticast, isWildcard, wildcardFor } from "./hosts.ts";
import { groupOf } from "./roles.ts";
import type { Endpoint, EndpointSettings } from "./schema.ts";

type Described = Pick<Endpoint, "id" | "settings">;

/** Says in the engine's terms what a source is. Throws for an interface that the machine lacks. */
export function sourceSpec({ id, settings }: Described, network: Network): SourceSpec {
  if (settings.schema === "SRT") return srtSpec({ id, settings }, network);
  const protocol = settings.schema === "RTP" ? "rtp" : "udp";
  const group = groupOf(settings);
  if (!group) return { id, protocol, bind: listeningAddress(settings, network) };
  const bind = { host: group, port: portOf(settings) };
  return { id, protocol, bind, multicastInterface: multicastInterface(settings, network) };
}

export function destinationSpec({ id, settings }: Described, network: Network): DestinationSpec {
  if (settings.schema === "SRT") return srtSpec({ id, settings }, network);
  const multicast = groupOf(settings) && {
    multicastInterface: multicastInterface(settings, network),
    multicastTtl: settings.ttl,
  };
  return {
    id,
    protocol: "udp",
    peer: peerOf(settings),
    bind: sendingAddress(settings, network),
    ...multicast,
  };
}

export function endpointSpec(endpoint: Endpoint, network: Network): EndpointSpec {
  return endpoint.kind === "source" ? sourceSpec(endpoint, network) : destinationSpec(endpoint, network);
}

function srtSpec({ id, settings }: Described, network: Network): SrtSpec {
  const shared = {
    id,
    protocol: "srt",
    latencyMs: settings.latency,
    passphrase: settings.passphrase,
    keyLength: settings.pbkeylen || undefined,
    streamId: settings.streamid,
  } as const;
  if (settings.mode === "listener") {
    const lists = settings.limit_access && { allow: settings.allowed_list, deny: settings.denied_list };
    const bind = listeningAddress(settings, network);
    return { ...shared, mode: "listener", bind, keepListening: settings.keep_listening ?? true, ...lists };
  }
  const peer = peerOf(settings);
  const from = sendingAddress(settings, network);
  const dialling = {
    peer,
    autoReconnect: settings.auto_reconnect ?? true,
    connectTimeoutMs: settings.poll_timeout,
  };
  if (settings.mode === "caller") return { ...shared, ...dialling, mode: "caller", bind: from };
  // A rendezvous talks only to its peer, so it needs no narrower default than an address that reaches it.
  const host = from.host ?? (isLoopback(peer.host) ? peer.host : wildcardFor(peer.host));
  return { ...shared, ...dialling, mode: "rendezvous", bind: { host, port: from.port ?? peer.port } };
}

function portOf({ port, localport }: EndpointSettings): number {
  return port ?? localport ?? 0;
}

function listeningAddress(settings: EndpointSettings, network: Network): Address {
  const { interface_sys_name, localaddress, address, host } = settings;
  const ofInterface = interface_sys_name && network.resolve("interface_sys_name", interface_sys_name).address;
  return {
    host: ofInterface ?? localaddress ?? address ?? host ?? network.mediaBind,
    port: portOf(settings),
  };
}

/** As in HydraSRT, the local fields name the peer where the others are missing. */
function peerOf(settings: EndpointSettings): Address {
  return { host: settings.address ?? settings.host ?? settings.localaddress ?? "", port: portOf(settings) };
}

function sendingAddress(settings: EndpointSettings, network: Network): Partial<Address> {
  const { interface_sys_name, localaddress, bind_address_option, address, host } = settings;
  const family = isIP(peerOf(settings).host) === 6 ? "IPv6" : "IPv4";
  const named = (address || host ? localaddress : undefined) ?? bind_address_option;
  const from = interface_sys_name
    ? network.resolve("interface_sys_name", interface_sys_name, family).address
    : named;
  return {
    host: from && !isWildcard(from) ? from : undefined,
    port: settings.port === undefined ? undefined : settings.localport,
  };
}

function multicastInterface(settings: EndpointSettings, network: Network): string | undefined {
  for (const field of ["multicast_iface", "interface_sys_name"] as const) {
    const name = settings[field];
    if (name) return network.resolve(field, name).sysName;
  }
  const local = settings.localaddress ?? settings.bind_address_option;
  if (!local || isMulticast(local) || isWildcard(local)) return undefined;
  const owner = network.ownerOf(local);
  if (!owner) throw new FieldError("localaddress", "is not the address of any of this machine's interfaces");
  return owner;
}

/** The spec of a stored endpoint, or why it has none now: interfaces come and go. */
export function trySpec<Spec>(make: () => Spec): Spec | FieldError {
  try {
    return make();
  } catch (error) {
    if (error instanceof FieldError) return error;
    throw error;
  }
}
