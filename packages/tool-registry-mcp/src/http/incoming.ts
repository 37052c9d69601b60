import type { IncomingHttpHeaders } from "node:http";
import type { AuthInfo, ServerContext } from "@modelcontextprotocol/server";
import type { Peer } from "../protocol/peer.ts";

const CREDENTIALS = new Set(["authorization", "cookie", "proxy-authorization"]);

/** An HTTP request with its body read. */
export interface Incoming {
  request: Request;
  body: unknown;
  peer: Peer;
  /** Aborts when the credential is revoked. */
  signal?: AbortSignal;
  expiresAt?: number;
}

/** The fields by which a message is routed, before the SDK has checked it. */
interface Envelope {
  id?: string | number;
  method?: unknown;
  params?: Record<string, unknown>;
}

export function envelopeOf(body: unknown): Envelope {
  return Object(body);
}

/** Whether a body asks for something new, unlike an answer to a question, a cancellation or a look at a task. */
export function startsWork(body: unknown): boolean {
  return [body].flat().some((message) => {
    const { id, method, params } = envelopeOf(message);
    if (id === undefined || typeof method !== "string") return false;
    return params?.requestState === undefined && !method.startsWith("tasks/");
  });
}

/** Handlers and middleware log what they see, and a credential is for the guard alone. */
export function withoutCredentials(headers: IncomingHttpHeaders): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const name of Object.keys(headers)) if (!CREDENTIALS.has(name)) kept[name] = `${headers[name]}`;
  return kept;
}

/** The SDK reads a trace from a message's `_meta`, and many callers send theirs only as headers. */
export function continueTrace(body: unknown, { traceparent, tracestate }: Record<string, string>): void {
  const message = envelopeOf(body);
  const { params = {} } = message;
  const { _meta = {} } = Object(params);
  if (!traceparent || !message.method || !isObject(params) || !isObject(_meta) || _meta.traceparent) return;
  message.params = { ...params, _meta: { ..._meta, traceparent, ...(tracestate && { tracestate }) } };
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Hands the SDK the parsed body, and sends the request along to our handlers inside its `authInfo`. */
export function sdkOptions(incoming: Incoming): { parsedBody: unknown; authInfo: AuthInfo } {
  return {
    parsedBody: incoming.body,
    authInfo: { token: "", clientId: "", scopes: [], extra: { incoming } },
  };
}

export function incomingOf(authInfo: AuthInfo | undefined): Incoming {
  return authInfo?.extra?.incoming as Incoming;
}

export function peerOf(context: ServerContext): Peer {
  return incomingOf(context.http?.authInfo).peer;
}
