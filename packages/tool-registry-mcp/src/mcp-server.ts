import type { Transport } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { assertFields } from "@patchbay/tool-registry";
import { MCP_OPTIONS, type McpOptions, type McpUpdates } from "./options.ts";
import { forwardChanges } from "./protocol/changes.ts";
import { localCaller } from "./protocol/peer.ts";
import { createServer } from "./protocol/server.ts";
import { Service } from "./service.ts";

export interface McpServerOptions extends McpOptions {
  /** The scopes of whoever is at the other end of the transport. Defaults to none. */
  scopes?: readonly string[];
}

export interface McpServer extends McpUpdates {
  /** Serves one client, of either protocol era, on a transport of either SDK. Defaults to stdio. */
  connect(transport?: Transport): Promise<void>;
  close(): Promise<void>;
}

/** Serves tools, resources and prompts on stdio, or on any other transport with one client. */
export function createMcpServer(options: McpServerOptions): McpServer {
  assertFields("createMcpServer", options, { ...MCP_OPTIONS, scopes: "strings" });
  const service = new Service(options);
  const peer = { caller: localCaller(options.scopes), toolsets: options.defaultToolsets, streams: true };
  const connections: { close(): Promise<void> }[] = [];

  function openServer({ era }: { era: "legacy" | "modern" }) {
    const server = createServer(service, { peerOf: () => peer, hearsChanges: true });
    server.onclose = forwardChanges(service, server, { caller: () => peer.caller, era });
    return server;
  }

  function onerror(error: Error): void {
    // The parser and the SDK quote the message at fault, which may hold a secret.
    const reason = error instanceof SyntaxError ? "" : error.message.replace(/[[{].*/s, "");
    service.logger.warn({}, `MCP transport: ${reason || "a message is not valid JSON-RPC"}`);
  }

  return {
    ...service.updates,
    async connect(transport) {
      connections.push(serveStdio(openServer, { transport, onerror }));
    },
    async close() {
      service.close();
      await Promise.all(connections.splice(0).map((connection) => connection.close()));
    },
  };
}
