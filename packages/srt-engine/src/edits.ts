import { admissionFor } from "./admission.ts";
import type { ConnectionSnapshot } from "./snapshot.ts";
import { DEFAULT_LATENCY_MS, type EndpointSpec } from "./spec.ts";

/** The settings that are fixed once a socket is open. */
function socketSettings(spec: EndpointSpec): unknown[] {
  const peer = "peer" in spec ? spec.peer : undefined;
  const addresses = [spec.protocol, spec.bind?.host, spec.bind?.port, peer?.host, peer?.port];
  if (spec.protocol !== "srt") {
    return [...addresses, spec.multicastInterface, "peer" in spec ? spec.multicastTtl : undefined];
  }
  const encryption = spec.passphrase ? [spec.passphrase, spec.keyLength] : [];
  const sentStreamId = spec.mode === "listener" ? "" : (spec.streamId ?? "");
  return [...addresses, spec.mode, spec.latencyMs ?? DEFAULT_LATENCY_MS, sentStreamId, ...encryption];
}

export function needsNewSocket(before: EndpointSpec, after: EndpointSpec): boolean {
  return JSON.stringify(socketSettings(before)) !== JSON.stringify(socketSettings(after));
}

/** Whether applying an edit closes the endpoint's socket, or drops one of these peers. */
export function reconnects(
  before: EndpointSpec,
  after: EndpointSpec,
  connections: readonly ConnectionSnapshot[],
): boolean {
  if (needsNewSocket(before, after)) return true;
  if (after.protocol !== "srt" || after.mode !== "listener") return false;
  const admission = admissionFor(after);
  return connections.some(({ address, streamId }) => admission(address, streamId) !== undefined);
}
