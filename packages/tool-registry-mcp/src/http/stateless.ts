import { createMcpHandler, type McpHttpHandler, type McpRequestContext } from "@modelcontextprotocol/server";
import { createServer } from "../protocol/server.ts";
import type { Service } from "../service.ts";
import { envelopeOf, type Incoming, incomingOf, peerOf, sdkOptions } from "./incoming.ts";
import { isEventStream, watchStream } from "./streams.ts";

const LISTEN = "subscriptions/listen";

/** Serves requests that stand alone: all those of 2026-07-28, and those of 2025 outside a session. */
export class Stateless {
  readonly #service: Service;
  readonly #sdk: McpHttpHandler;

  constructor(service: Service) {
    this.#service = service;
    this.#sdk = createMcpHandler((context) => this.#serverFor(context), { bus: service.changes });
  }

  handle(incoming: Incoming): Promise<Response> {
    return isListen(incoming.body)
      ? this.#listen(incoming)
      : this.#sdk.fetch(incoming.request, sdkOptions(incoming));
  }

  close(): Promise<void> {
    return this.#sdk.close();
  }

  #serverFor({ era, authInfo }: McpRequestContext) {
    const server = createServer(this.#service, { peerOf, hearsChanges: era === "modern" });
    const { signal, body } = incomingOf(authInfo);
    // The SDK keeps a listening stream apart from any server.
    if (signal && !isListen(body)) {
      const close = () => void server.close();
      signal.addEventListener("abort", close);
      server.onclose = () => signal.removeEventListener("abort", close);
    }
    return server;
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
    return isEventStream(response) ? watchStream(response, { signal }) : response;
  }
}

export function isListen(body: unknown): boolean {
  return envelopeOf(body).method === LISTEN;
}
