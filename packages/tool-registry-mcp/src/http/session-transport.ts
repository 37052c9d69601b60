import { setImmediate } from "node:timers/promises";
import {
  type HandleRequestOptions,
  isJSONRPCRequest,
  type JSONRPCMessage,
  type RequestId,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { ReplyStream } from "./reply-stream.ts";

const STREAM_HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-cache, no-transform",
  "x-accel-buffering": "no",
};

/**
 * The SDK's transport, which also says when it has answered a request. It has a short cut for the usual POST: one
 * request, with headers that the SDK has accepted before. All else, and every refusal, is the SDK's.
 */
export class SessionTransport extends WebStandardStreamableHTTPServerTransport {
  onanswered?: (id: RequestId) => void;
  readonly #replies = new Map<RequestId, ReplyStream>();
  #acceptedHeaders?: string;
  #isClosed = false;

  /** For a request that accepts both JSON and a stream, and names this session. */
  override async handleRequest(request: Request, options: HandleRequestOptions): Promise<Response> {
    if (request.method !== "POST" || this.#isClosed) return super.handleRequest(request, options);
    const { parsedBody: message, authInfo } = options;
    const headers = `${request.headers.get("content-type")}\n${request.headers.get("mcp-protocol-version")}`;
    const isInitialize = Object(message).method === "initialize";
    if (headers !== this.#acceptedHeaders || isInitialize || !isJSONRPCRequest(message)) {
      const response = await super.handleRequest(request, options);
      // The SDK does not check the version of an initialize, alone or in a list.
      if (response.ok && !isInitialize && !Array.isArray(message)) this.#acceptedHeaders = headers;
      return response;
    }

    const reply = new ReplyStream();
    this.#replies.get(message.id)?.end();
    this.#replies.set(message.id, reply);
    this.onmessage?.(message, { authInfo, request });
    // Most requests are answered within a turn of the event loop, and can then go out in one write.
    await setImmediate();
    return new Response(reply.body(), {
      headers: { ...STREAM_HEADERS, "mcp-session-id": `${this.sessionId}` },
    });
  }

  override async send(message: JSONRPCMessage, options?: { relatedRequestId?: RequestId }): Promise<void> {
    const answered = "method" in message ? undefined : message.id;
    if (answered !== undefined) this.onanswered?.(answered);
    const id = answered ?? options?.relatedRequestId;
    const reply = id === undefined ? undefined : this.#replies.get(id);
    if (!reply) return super.send(message, options);
    reply.send(message);
    if (answered === undefined) return;
    reply.end();
    this.#replies.delete(answered);
  }

  override closeSSEStream(id: RequestId): void {
    this.#replies.get(id)?.end();
    super.closeSSEStream(id);
  }

  override close(): Promise<void> {
    this.#isClosed = true;
    for (const reply of this.#replies.values()) reply.end();
    this.#replies.clear();
    return super.close();
  }
}
