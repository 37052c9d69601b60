import { classifyInboundRequest, isJsonContentType, type JSONRPCRequest } from "@modelcontextprotocol/server";
import { advertisedName, hasHeaderArguments } from "@patchbay/tool-registry";
import { createServer } from "../protocol/server.ts";
import type { Service } from "../service.ts";
import { CallTransport, REVISION } from "./call-transport.ts";
import { envelopeOf, type Incoming, peerOf } from "./incoming.ts";

const MOST_KEPT = 64;

/**
 * A short cut for the usual request of 2026-07-28: a tool call whose headers say just what its body does. The SDK's
 * handler makes and closes a server for each request. These are kept, and serve one call at a time.
 */
export class PlainCalls {
  readonly #service: Service;
  readonly #open = new Set<CallTransport>();
  readonly #free: CallTransport[] = [];
  #isClosed = false;

  constructor(service: Service) {
    this.#service = service;
  }

  /** Gives nothing for a request that is the SDK handler's to serve or refuse. */
  async serve(incoming: Incoming): Promise<Response | undefined> {
    const message = plainCallOf(this.#service, incoming);
    if (!message) return undefined;
    const transport = this.#free.pop() ?? (await this.#connect());
    const hasEnded = this.#isClosed || incoming.request.signal.aborted || incoming.signal?.aborted;
    const response = hasEnded ? undefined : await transport.serve(message, incoming);
    if (!transport.isFree) return response;
    if (this.#free.length < MOST_KEPT) this.#free.push(transport);
    // The SDK still counts the call as running, and closing now would abort its signal.
    else setImmediate(() => void transport.close());
    return response;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#open].map((transport) => transport.close()));
  }

  async #connect(): Promise<CallTransport> {
    const transport = new CallTransport();
    this.#open.add(transport);
    transport.onclose = () => this.#open.delete(transport);
    const connection = { peerOf, hearsChanges: true, era: "modern" as const, versions: [REVISION] };
    await createServer(this.#service, connection).connect(transport);
    return transport;
  }
}

function plainCallOf({ options }: Service, { request, body }: Incoming): JSONRPCRequest | undefined {
  const { method, params } = envelopeOf(body);
  // A span names the request's id, and a kept server sees another.
  if (method !== "tools/call" || options.openTelemetry) return undefined;
  const { headers } = request;
  if (headers.get("mcp-protocol-version") !== REVISION || headers.get("mcp-method") !== method)
    return undefined;
  if (!isJsonContentType(headers.get("content-type"))) return undefined;

  // An advertised name has no character that a header would have to encode.
  const name = headers.get("mcp-name");
  const tool = name !== null && name === params?.name ? options.source.get(name) : undefined;
  if (!tool || advertisedName(tool) !== name || hasHeaderArguments(tool)) return undefined;

  const route = classifyInboundRequest({
    httpMethod: request.method,
    protocolVersionHeader: REVISION,
    mcpMethodHeader: method,
    mcpNameHeader: name,
    body,
  });
  return route.kind === "modern" && route.messageKind === "request" ? route.message : undefined;
}
