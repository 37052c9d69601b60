import { Server, type ServerCapabilities, type ServerContext } from "@modelcontextprotocol/server";
import type { Service } from "../service.ts";
import { complete } from "./completion.ts";
import { publicError } from "./errors.ts";
import type { Exchange } from "./exchange.ts";
import type { Peer } from "./peer.ts";
import { getPrompt, listPrompts } from "./prompts.ts";
import { listResources, listResourceTemplates, readResource } from "./resources.ts";
import { callTool, listTools } from "./tools.ts";

interface Connection {
  peerOf(context: ServerContext): Peer;
  /** Whether the client has a way to hear of changes. */
  hearsChanges: boolean;
}

/** The SDK's server for one connection, with our handlers on it. The SDK speaks the protocol. */
export function createServer(service: Service, { peerOf, hearsChanges }: Connection): Server {
  const { serverName: name, serverVersion: version, instructions } = service.options;
  const capabilities = capabilitiesOf(service, hearsChanges);
  const server = new Server({ name, version }, { capabilities, instructions });

  function serve<Params, Result>(handle: (exchange: Exchange, params: Params) => Result) {
    return async ({ params }: { params?: Params }, context: ServerContext): Promise<Awaited<Result>> => {
      const exchange = { service, server, peer: peerOf(context), request: context.mcpReq };
      try {
        return await handle(exchange, params as Params);
      } catch (error) {
        throw publicError(exchange, error);
      }
    };
  }

  server.setRequestHandler("tools/list", serve(listTools));
  server.setRequestHandler("tools/call", serve(callTool));
  if (capabilities.resources) {
    server.setRequestHandler("resources/list", serve(listResources));
    server.setRequestHandler("resources/templates/list", serve(listResourceTemplates));
    server.setRequestHandler("resources/read", serve(readResource));
  }
  if (capabilities.prompts) {
    server.setRequestHandler("prompts/list", serve(listPrompts));
    server.setRequestHandler("prompts/get", serve(getPrompt));
  }
  if (capabilities.completions) server.setRequestHandler("completion/complete", serve(complete));
  return server;
}

function capabilitiesOf({ resources, prompts }: Service, listChanged: boolean): ServerCapabilities {
  return {
    tools: { listChanged },
    ...(resources && { resources: { listChanged, subscribe: listChanged } }),
    ...(prompts && { prompts: { listChanged } }),
    ...((resources || prompts) && { completions: {} }),
  };
}
