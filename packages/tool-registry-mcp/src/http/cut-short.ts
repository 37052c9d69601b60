import type { JSONRPCErrorResponse, RequestId } from "@modelcontextprotocol/server";
import { envelopeOf } from "./incoming.ts";
import { REVOKED, SERVER_ERROR } from "./refusal.ts";

/** The ids of the messages in a body that are owed an answer. */
export function requestIdsOf(body: unknown): RequestId[] {
  const messages = [body].flat().map(envelopeOf);
  return messages.flatMap(({ id, method }) => (method && id !== undefined ? [id] : []));
}

export function cancelled(id: RequestId): JSONRPCErrorResponse {
  return { jsonrpc: "2.0", id, error: { code: SERVER_ERROR, message: "The request was cancelled." } };
}

/** The answer to a request that the server ends. If its stream only closed, the client would wait out its time-out. */
export function cutShort(id: RequestId, revoked: AbortSignal | undefined): JSONRPCErrorResponse {
  const message = revoked?.aborted ? REVOKED : "The server ended the request before it had finished.";
  return { jsonrpc: "2.0", id, error: { code: SERVER_ERROR, message } };
}
