import { setImmediate } from "node:timers/promises";
import {
  createMcpHandler,
  type McpHttpHandler,
  type McpRequestContext,
  type McpServer,
  type Server,
} from "@modelcontextprotocol/server";
import { createServer } from "../protocol/server.ts";
import type { Service } from "../service.ts";
import { cutShort, requestIdsOf } from "./cut-short.ts";
import { envelopeOf, type Incoming, incomingOf, peerOf, sdkOptions } from "./incoming.ts";
import { checkingHeaders } from "./param-headers.ts";
import { PlainCalls } from "./plain-calls.ts";
import { isEventStream, watchStream } from "./streams.ts";

const LISTEN = "subscriptions/listen";

/** Serves requests that stand alone: all those of 2026-07-28, and those of 2025 outside a session. */
export class Stateless {
  readonly #service: Service;
  readonly #sdk: McpHttpHandler;
  readonly #plainCalls: PlainCalls;
  /** The way to end each server that is at work. */
  readonly #serving = new Set<() => Promise<void>>();
  /** The requests whose reply has begun, so that no HTTP status can tell of their end. */
  readonly #streaming = new WeakSet<Incoming>();

  constructor(service: Service) {
    this.#service = service;
    this.#plainCalls = new PlainCalls(service);
    this.#sdk = createMcpHandler((context) => this.#serverFor(context), { bus: service.changes });
  }

  async handle(incoming: Incoming): Promise<Response> {
    if (isListen(incoming.body)) return this.#listen(incoming);
    const response =
      (await this.#plainCalls.serve(incoming)) ??
      (await this.#sdk.fetch(incoming.request, sdkOptions(incoming)));
    if (isEventStream(response)) this.#streaming.add(incoming);
    // Replies that are ready together are written together, which costs less CPU than writing each in turn.
    await setImmediate();
    return response;
  }

  async close(): Promise<void> {
    await Promise.all([
      ...Array.from(this.#serving, (end) => end()),
      this.#plainCalls.close(),
      this.#sdk.close(),
    ]);
  }

  #serverFor({ era, authInfo }: McpRequestContext): Server | McpServer {
    const server = createServer(this.#service, { peerOf, hearsChanges: era === "modern", era });
    const incoming = incomingOf(authInfo);
    const { signal, body } = incoming;
    // The SDK keeps a listening stream apart from any server, and never connects this one.
    if (era === "modern" && isListen(body)) return server;

    const end = () => {
      // One that has been answered, or whose client has left, takes nothing.
      for (const id of this.#streaming.has(incoming) ? requestIdsOf(body) : [])
        server.transport?.send(cutShort(id, signal)).catch(() => {});
      return server.close();
    };
    signal?.addEventListener("abort", end);
    this.#serving.add(end);
    server.onclose = () => {
      signal?.removeEventListener("abort", end);
      this.#serving.delete(end);
    };
    return era === "modern" ? checkingHeaders(this.#service, incoming, server) : server;
  }

  async #listen(incoming: Incoming): Promise<Response> {
    const { request, peer, signal } = incoming;
    const filter = Object(envelopeOf(incoming.body).params?.notifications);
    // That a resource has changed is itself something that scopes withhold.
    if (Array.isArray(filter.resourceSubscriptions)) {
      const mayRead = (uri: unknown) => this.#service.resources?.find(String(uri), peer.caller);
      filter.resourceSubscriptions = filter.resourceSubscriptions.filter(mayRead);
    }
    const response = await this.#sdk.fetch(request, sdkOptions(incoming));
    return isEventStream(response) ? watchStream(response, { signal, until: incoming.expiresAt }) : response;
  }
}

export function isListen(body: unknown): boolean {
  return envelopeOf(body).method === LISTEN;
}
