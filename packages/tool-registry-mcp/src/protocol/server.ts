import {
  McpServer,
  type PaginatedRequestParams,
  type Server,
  type ServerCapabilities,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { ToolError } from "@patchbay/tool-registry";
import type { Service } from "../service.ts";
import { complete } from "./completion.ts";
import { publicError } from "./errors.ts";
import type { Exchange } from "./exchange.ts";
import { LegacyAwareServer } from "./not-found.ts";
import type { Peer } from "./peer.ts";
import { getPrompt, listPrompts } from "./prompts.ts";
import { listResources, listResourceTemplates, readResource } from "./resources.ts";
import { callTool, listTools } from "./tools.ts";

interface Connection {
  peerOf(context: ServerContext): Peer;
  /** Whether the client has a way to hear of changes. */
  hearsChanges: boolean;
  era: "legacy" | "modern";
  /** The protocol versions that it speaks, where no entry point of the SDK sets them. */
  versions?: string[];
}

/** The SDK's server for one connection, with our handlers on it. The SDK speaks the protocol. */
export function createServer(service: Service, connection: Connection): Server {
  const { peerOf, hearsChanges } = connection;
  const capabilities = capabilitiesOf(service, hearsChanges);
  const server = bareServer(service, connection, capabilities);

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

  server.setRequestHandler("tools/list", serve(onePage(listTools)));
  server.setRequestHandler("tools/call", serve(callTool));
  if (capabilities.resources) {
    server.setRequestHandler("resources/list", serve(onePage(listResources)));
    server.setRequestHandler("resources/templates/list", serve(onePage(listResourceTemplates)));
    server.setRequestHandler("resources/read", serve(readResource));
  }
  if (capabilities.prompts) {
    server.setRequestHandler("prompts/list", serve(onePage(listPrompts)));
    server.setRequestHandler("prompts/get", serve(getPrompt));
  }
  if (capabilities.completions) server.setRequestHandler("completion/complete", serve(complete));
  return server;
}

function bareServer(
  { options, tasks }: Service,
  { peerOf, era, versions: supportedProtocolVersions }: Connection,
  capabilities: ServerCapabilities,
): Server {
  const { serverName: name, serverVersion: version, instructions, openTelemetry } = options;
  const shared = { instructions, openTelemetry, supportedProtocolVersions };
  if (!tasks || era === "legacy") {
    return new LegacyAwareServer({ name, version }, { capabilities, ...shared });
  }
  // Only the SDK's high-level server takes extensions.
  const extensions = [tasks.extension((context) => peerOf(context).caller)];
  const { server } = new McpServer({ name, version }, { extensions, ...shared });
  server.registerCapabilities(capabilities);
  return server;
}

/** Lists come whole, so no cursor is one of ours. Starting again instead could send a client round for ever. */
function onePage<Result>(list: (exchange: Exchange) => Result) {
  return (exchange: Exchange, params?: PaginatedRequestParams) => {
    if (params?.cursor) throw new ToolError("Invalid cursor. This server's lists come in one page.");
    return list(exchange);
  };
}

function capabilitiesOf({ resources, prompts }: Service, listChanged: boolean): ServerCapabilities {
  return {
    tools: { listChanged },
    ...(resources && { resources: { listChanged, subscribe: listChanged } }),
    ...(prompts && { prompts: { listChanged } }),
    ...((resources || prompts) && { completions: {} }),
  };
}
