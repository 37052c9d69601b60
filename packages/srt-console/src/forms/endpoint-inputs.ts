import type { EndpointKind } from "../api/types.ts";
import type { EndpointDraft } from "./endpoint-draft.ts";

export type InputName = Exclude<keyof EndpointDraft, "byUrl" | "url" | "name" | "enabled" | "type">;

export interface InputText {
  label: string;
  description?: string;
  placeholder?: string;
  numeric?: boolean;
  wide?: boolean;
}

export type Inputs = Partial<Record<InputName, InputText>>;

const port = (label: string, placeholder?: string) => ({ label, placeholder, numeric: true });
const PEER = {
  address: { label: "Host", placeholder: "Name or IP of the other end", wide: true },
  port: port("Port"),
};
const FROM = {
  localaddress: { label: "Local address", placeholder: "Any" },
  localport: port("Local port", "Any"),
};
const INTERFACE = {
  interface_sys_name: { label: "Interface", description: "A name or alias, in place of the local address." },
};
const MULTICAST = { multicast_iface: { label: "Multicast interface" } };
const BIND = {
  placeholder: "The gateway's default",
  description: "0.0.0.0 lets other machines in.",
  wide: true,
};
const KEY = { pbkeylen: { label: "Key length" } };

const srtOptions = (streamIdUse: string) => ({
  latency: {
    label: "Latency (ms)",
    placeholder: "120",
    description: "About 4 times the round trip.",
    numeric: true,
  },
  passphrase: { label: "Passphrase", description: "Turns on encryption." },
  streamid: { label: "Stream id", description: streamIdUse },
});

const LISTENER = {
  main: {
    localaddress: { label: "Listen address", ...BIND },
    localport: port("Port"),
    ...srtOptions("Only callers that send it get in."),
  },
  more: {
    ...KEY,
    ...INTERFACE,
    allowed_list: { label: "Allowed addresses", description: "IPs or CIDR ranges. Empty admits all." },
    denied_list: { label: "Denied addresses", description: "These win over the allowed ones." },
    limit_access: { label: "Apply the allowed and denied addresses" },
    keep_listening: { label: "Keep listening after the peer leaves" },
  },
};

const DIALLER = {
  main: { ...PEER, ...srtOptions("Sent to the other end.") },
  more: {
    ...FROM,
    ...KEY,
    ...INTERFACE,
    poll_timeout: { label: "Dial timeout (ms)", placeholder: "3000", numeric: true },
    auto_reconnect: { label: "Dial again when the connection ends" },
  },
};

const RECEIVER = {
  main: { address: { label: "Listen address or multicast group", ...BIND }, port: port("Port") },
  more: {
    localaddress: { label: "Local address", description: "For multicast: where to join the group." },
    ...INTERFACE,
    ...MULTICAST,
  },
};

const SENDER = {
  main: { ...PEER, address: { label: "Host or multicast group", wide: true } },
  more: { ...FROM, ...INTERFACE, ...MULTICAST, ttl: { label: "Multicast TTL", numeric: true } },
};

/** The inputs that a type of endpoint has: those in view, and those under "More options". */
export function inputsFor(kind: EndpointKind, { type }: EndpointDraft): { main: Inputs; more: Inputs } {
  if (type === "listener") return LISTENER;
  if (type === "caller" || type === "rendezvous") return DIALLER;
  return kind === "source" ? RECEIVER : SENDER;
}

export function inputNames(kind: EndpointKind, draft: EndpointDraft): InputName[] {
  const { main, more } = inputsFor(kind, draft);
  return Object.keys({ ...main, ...more }) as InputName[];
}

/** The input at which to show the gateway's error about a field, such as `port` or `allowed_list.2`. */
export function inputForField(kind: EndpointKind, draft: EndpointDraft, path: string): string | undefined {
  const [field] = path.split(".");
  if (field === "name") return field;
  if (draft.byUrl) return "url";
  const listens = draft.type === "listener";
  const binds = listens || draft.localport ? "localport" : "port";
  const meant = { bind_port: binds, ...(listens && { address: "localaddress" }) }[field ?? ""] ?? field;
  return inputNames(kind, draft).find((name) => name === meant);
}
