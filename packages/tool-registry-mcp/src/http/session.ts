import type { RequestId } from "@modelcontextprotocol/server";
import type { Caller } from "@patchbay/tool-registry";
import { forwardChanges } from "../protocol/changes.ts";
import { createServer } from "../protocol/server.ts";
import type { Service } from "../service.ts";
import { cancelled, cutShort, requestIdsOf } from "./cut-short.ts";
import { envelopeOf, type Incoming, peerOf, sdkOptions } from "./incoming.ts";
import { SessionTransport } from "./session-transport.ts";
import { watchStream } from "./streams.ts";

interface SessionOptions {
  id: string;
  caller?: Caller;
  signal?: AbortSignal;
  idleMs: number;
  onClose(): void;
}

/** One 2025 client's session. It closes when it has been idle, or when its credential is revoked. */
export class Session {
  readonly ready: Promise<void>;
  caller?: Caller;
  readonly #transport: SessionTransport;
  readonly #revoked: AbortSignal | undefined;
  readonly #idleTimer: NodeJS.Timeout;
  /** The requests being served, and whether each has its stream to itself. */
  readonly #running = new Map<RequestId, { isAlone: boolean }>();
  #openStreams = 0;

  constructor(service: Service, { id, caller, signal, idleMs, onClose }: SessionOptions) {
    this.#transport = new SessionTransport({ sessionIdGenerator: () => id });
    this.caller = caller;
    this.#revoked = signal;
    const close = () => void this.close();
    signal?.addEventListener("abort", close);
    this.#idleTimer = setTimeout(() => this.#expire(), idleMs).unref();
    this.#transport.onanswered = (requestId) => {
      this.#running.delete(requestId);
      this.#idleTimer.refresh();
    };

    const server = createServer(service, { peerOf, hearsChanges: true, era: "legacy" });
    const stopForwarding = forwardChanges(service, server, { caller: () => this.caller, era: "legacy" });
    this.#transport.onclose = () => {
      clearTimeout(this.#idleTimer);
      signal?.removeEventListener("abort", close);
      stopForwarding();
      onClose();
    };
    this.ready = server.connect(this.#transport);
  }

  /** Whether the client is listening, or waiting for a result. */
  get isBusy(): boolean {
    return this.#openStreams > 0 || this.#running.size > 0;
  }

  handle(incoming: Incoming): Promise<Response> {
    this.caller = incoming.peer.caller;
    this.#idleTimer.refresh();
    return incoming.request.method === "GET" ? this.#listen(incoming) : this.#receive(incoming);
  }

  close(): Promise<void> {
    // A stream that the client has left takes nothing.
    for (const id of this.#running.keys()) this.#transport.send(cutShort(id, this.#revoked)).catch(() => {});
    return this.#transport.close();
  }

  async #listen(incoming: Incoming): Promise<Response> {
    // A client that dials again has lost its old stream, which may look alive from here for minutes.
    this.#transport.closeStandaloneSSEStream();
    const response = await this.#transport.handleRequest(incoming.request, sdkOptions(incoming));
    if (!response.ok) return response;
    this.#openStreams++;
    const onEnd = () => {
      this.#openStreams--;
      this.#idleTimer.refresh();
    };
    return watchStream(response, { signal: incoming.request.signal, until: incoming.expiresAt, onEnd });
  }

  async #receive(incoming: Incoming): Promise<Response> {
    const messages = [incoming.body].flat().map(envelopeOf);
    const ids = requestIdsOf(incoming.body);
    for (const id of ids) this.#running.set(id, { isAlone: ids.length === 1 });

    const response = await this.#transport.handleRequest(incoming.request, sdkOptions(incoming));
    if (!response.ok) {
      for (const id of ids) this.#running.delete(id);
      return response;
    }
    for (const { method, params } of messages) {
      if (method === "notifications/cancelled") await this.#release(params?.requestId as RequestId);
    }
    return response;
  }

  /** The SDK never answers a cancelled request, and holds its stream open until something does. */
  async #release(id: RequestId): Promise<void> {
    const request = this.#running.get(id);
    if (!request) return;
    if (request.isAlone) this.#transport.closeSSEStream(id);
    await this.#transport.send(cancelled(id));
  }

  #expire(): void {
    if (!this.isBusy) void this.close();
  }
}
