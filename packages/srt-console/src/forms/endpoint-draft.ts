import type { Endpoint, EndpointKind } from "../api/types.ts";

/** What a stored passphrase reads as. Leaving it so keeps the passphrase. */
export const REDACTED = "[REDACTED]";

export const ENDPOINT_TYPES = {
  listener: { label: "SRT listener", schema: "SRT", mode: "listener" },
  caller: { label: "SRT caller", schema: "SRT", mode: "caller" },
  rendezvous: { label: "SRT rendezvous", schema: "SRT", mode: "rendezvous" },
  udp: { label: "UDP", schema: "UDP", mode: null },
  rtp: { label: "RTP", schema: "RTP", mode: null },
};

export type EndpointType = keyof typeof ENDPOINT_TYPES;

export const NEW_ENDPOINT = {
  /** Whether `url` stands in for the type, the address and the options. */
  byUrl: false,
  url: "",
  name: "",
  enabled: true,
  type: "listener" as EndpointType,
  address: "",
  port: "",
  localaddress: "",
  localport: "",
  latency: "",
  passphrase: "",
  streamid: "",
  pbkeylen: "",
  interface_sys_name: "",
  multicast_iface: "",
  ttl: "",
  poll_timeout: "",
  auto_reconnect: true,
  keep_listening: true,
  limit_access: false,
  allowed_list: [] as string[],
  denied_list: [] as string[],
};

/** An endpoint as its form holds it. */
export type EndpointDraft = typeof NEW_ENDPOINT;

const text = (value: string | number | null | undefined) => String(value ?? "");

function typeOf({ schema, mode }: Endpoint): EndpointType {
  if (schema === "SRT") return mode ?? "caller";
  return schema === "RTP" ? "rtp" : "udp";
}

/** A record has several names for each part of an address. The form has one. */
function addressOf(kind: EndpointKind, endpoint: Endpoint) {
  const { localaddress, bind_address_option, port, localport } = endpoint;
  const named = endpoint.address ?? endpoint.host;
  if (endpoint.mode === "listener") {
    return { localaddress: text(localaddress ?? named), localport: text(localport ?? port) };
  }
  const receives = kind === "source" && endpoint.schema !== "SRT";
  const address = named ?? localaddress;
  return {
    address: text(address),
    port: text(port ?? localport),
    localaddress: text(localaddress && localaddress !== address ? localaddress : bind_address_option),
    localport: text(port && !receives ? localport : null),
  };
}

export function draftOf(kind: EndpointKind, endpoint: Endpoint): EndpointDraft {
  return {
    ...NEW_ENDPOINT,
    ...addressOf(kind, endpoint),
    name: text(endpoint.name),
    enabled: endpoint.enabled,
    type: typeOf(endpoint),
    latency: text(endpoint.latency),
    passphrase: text(endpoint.passphrase),
    streamid: text(endpoint.streamid),
    pbkeylen: text(endpoint.pbkeylen || null),
    interface_sys_name: text(endpoint.interface_sys_name),
    multicast_iface: text(endpoint.multicast_iface),
    ttl: text(endpoint.ttl),
    poll_timeout: text(endpoint.poll_timeout),
    auto_reconnect: endpoint.auto_reconnect ?? true,
    keep_listening: endpoint.keep_listening ?? true,
    limit_access: endpoint.limit_access,
    allowed_list: endpoint.allowed_list,
    denied_list: endpoint.denied_list,
  };
}
