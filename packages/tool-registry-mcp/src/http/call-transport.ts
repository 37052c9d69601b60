import {
  type JSONRPCMessage,
  type JSONRPCRequest,
  PerRequestHTTPServerTransport,
  type RequestId,
} from "@modelcontextprotocol/server";
import { cutShort } from "./cut-short.ts";
import { type Incoming, sdkOptions } from "./incoming.ts";
import { CLIENT_CLOSED } from "./refusal.ts";

export const REVISION = "2026-07-28";
const classification = { era: "modern", revision: REVISION } as const;

interface Call {
  /** The id that the server sees. No other call has it, so nothing of one call can pass for another's. */
  ownId: number;
  message: JSONRPCRequest;
  /** Each of these ends the call. */
  signals: [left: AbortSignal, revoked: AbortSignal | undefined];
  answer(response: Response | Promise<Response>): void;
}

/**
 * The SDK's transport for one request, made to serve one call after another for as long as each gets a result and
 * nothing else. Progress or an error is the SDK's to deliver, and like a disconnect, ends the transport and its server.
 */
export class CallTransport extends PerRequestHTTPServerTransport {
  #call?: Call;
  #calls = 0;
  #isSpent = false;
  readonly #end = () => void this.close();

  constructor() {
    super({ classification });
  }

  get isFree(): boolean {
    return !this.#call && !this.#isSpent;
  }

  /** For a transport that is free, and a request that has passed the SDK's checks and has not been aborted. */
  serve(message: JSONRPCRequest, incoming: Incoming): Promise<Response> {
    const { request } = incoming;
    const { authInfo } = sdkOptions(incoming);
    const signals: Call["signals"] = [request.signal, incoming.signal];
    for (const signal of signals) signal?.addEventListener("abort", this.#end);
    return new Promise((answer) => {
      const ownId = ++this.#calls;
      this.#call = { ownId, message, signals, answer };
      this.onmessage?.({ ...message, id: ownId }, { classification, request, authInfo });
    });
  }

  override async send(message: JSONRPCMessage, options?: { relatedRequestId?: RequestId }): Promise<void> {
    const call = this.#call;
    const isReply = !("method" in message);
    if (!call || (isReply ? message.id : options?.relatedRequestId) !== call.ownId) return;
    const { id } = call.message;
    const sent = isReply ? { ...message, id } : message;
    if (!this.#isSpent) {
      if ("result" in sent) return this.#finish(Response.json(sent));
      this.#isSpent = true;
      // The server already has the request, and must not get it twice.
      this.onmessage = () => {};
      call.answer(this.handleMessage(call.message));
    }
    return super.send(sent, { relatedRequestId: id });
  }

  override close(): Promise<void> {
    // The SDK drops this if the call has had its answer.
    if (this.#call && this.#isSpent) void super.send(cutShort(this.#call.message.id, this.#call.signals[1]));
    this.#isSpent = true;
    this.#finish(new Response(null, { status: CLIENT_CLOSED }));
    return super.close();
  }

  /** A call that has been answered keeps its first answer. */
  #finish(response: Response): void {
    for (const signal of this.#call?.signals ?? []) signal?.removeEventListener("abort", this.#end);
    this.#call?.answer(response);
    this.#call = undefined;
  }
}
