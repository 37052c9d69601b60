import { isMulticast } from "./hosts.ts";
import type { EndpointField, EndpointKind, EndpointSettings } from "./schema.ts";

/** What an endpoint does on the network, which decides what its address fields mean. */
export type Role = "listener" | "caller" | "rendezvous" | "receiver" | "sender";

export const ROLE_NAMES: Record<Role, string> = {
  listener: "an SRT listener",
  caller: "an SRT caller",
  rendezvous: "an SRT rendezvous",
  receiver: "a UDP or RTP source",
  sender: "a UDP destination",
};

export function roleOf(kind: EndpointKind, { schema, mode }: EndpointSettings): Role {
  if (schema === "SRT") return mode ?? "caller";
  return kind === "source" ? "receiver" : "sender";
}

/** The multicast group that a UDP or RTP endpoint names, if any. */
export function groupOf({ address, host, localaddress }: EndpointSettings): string | undefined {
  const named = address ?? host ?? localaddress;
  return named !== undefined && isMulticast(named) ? named : undefined;
}

/** Sets of fields that name the same thing for a role. The first of a set wins. */
export function synonymsOf(role: Role, settings: EndpointSettings): EndpointField[][] {
  if (role === "listener") {
    return [
      ["localaddress", "address", "host"],
      ["localport", "port"],
    ];
  }
  if (role === "receiver") {
    // Beside a group, localaddress picks the interface that joins it.
    const hosts: EndpointField[] = groupOf(settings)
      ? ["address", "host"]
      : ["address", "host", "localaddress"];
    return [hosts, ["port", "localport"]];
  }
  const namesPeer = settings.address !== undefined || settings.host !== undefined;
  return [["address", "host"], namesPeer ? ["localaddress", "bind_address_option"] : []];
}

const SRT: Role[] = ["listener", "caller", "rendezvous"];
const UDP: Role[] = ["receiver", "sender"];

/** The roles that use each field which not all of them use. */
const USED_BY: Partial<Record<EndpointField, Role[]>> = {
  mode: SRT,
  latency: SRT,
  passphrase: SRT,
  pbkeylen: SRT,
  authentication: SRT,
  streamid: SRT,
  auto_reconnect: SRT,
  keep_listening: SRT,
  poll_timeout: ["caller", "rendezvous"],
  bind_address_option: ["caller", "rendezvous", "sender"],
  limit_access: ["listener"],
  allowed_list: ["listener"],
  denied_list: ["listener"],
  multicast: UDP,
  multicast_iface: UDP,
  ttl: ["sender"],
};

/** The fields that ask for something that the role would not do. */
export function unusedFields(role: Role, settings: EndpointSettings): EndpointField[] {
  const fields = Object.keys(settings) as EndpointField[];
  return fields.filter((field) => USED_BY[field]?.includes(role) === false && !asksNothing(field, settings));
}

/** Forms send every field, so a value that describes what happens anyway is welcome on any endpoint. */
function asksNothing(field: EndpointField, settings: EndpointSettings): boolean {
  const value = settings[field];
  if (field === "auto_reconnect" || field === "keep_listening") return value === true;
  return Array.isArray(value) ? value.length === 0 : !value;
}
