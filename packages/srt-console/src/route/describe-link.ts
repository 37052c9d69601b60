import type { Endpoint, EndpointKind } from "../api/types.ts";
import { hostAndPort } from "../format.ts";
import { draftOf, ENDPOINT_TYPES } from "../forms/endpoint-draft.ts";

/** An endpoint's settings in a line, such as "SRT listener on port 9000 · 200 ms · encrypted". */
export function describeLink(kind: EndpointKind, endpoint: Endpoint): string {
  const draft = draftOf(kind, endpoint);
  const listens = draft.type === "listener";
  const [host, port] = listens ? [draft.localaddress, draft.localport] : [draft.address, draft.port];
  const waits = listens || (kind === "source" && endpoint.schema !== "SRT");
  const place = `${waits ? "on" : "to"} ${host ? hostAndPort(host, port) : `port ${port}`}`;
  const parts = [
    `${ENDPOINT_TYPES[draft.type].label} ${place}`,
    endpoint.interface_sys_name,
    endpoint.latency && `${endpoint.latency} ms`,
    endpoint.passphrase && "encrypted",
    // A listener's stream id admits callers, and a page like this is often on a wall.
    endpoint.streamid && (listens ? "stream id required" : `stream id ${endpoint.streamid}`),
  ];
  return parts.filter(Boolean).join(" · ");
}
