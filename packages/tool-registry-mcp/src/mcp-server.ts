import { setImmediate } from "node:timers/promises";
import type { Transport } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { assertFields } from "@patchbay/tool-registry";
import { MCP_OPTIONS, type McpOptions, type McpUpdates } from "./options.ts";
import { forwardChanges } from "./protocol/changes.ts";
import { localCaller } from "./protocol/peer.ts";
import { createServer } from "./protocol/server.ts";
import { Service } from "./service.ts";
import { reserveStdout, usesStdout } from "./stdio.ts";

// A client that has closed stdin may still read the replies to what it sent.
const LAST_REPLIES_MS = 1000;
const OWN_CLEAN_UP_MS = 500;

export interface McpServerOptions extends McpOptions {
  /** The scopes of whoever is at the other end of the transport. Defaults to none. */
  scopes?: readonly string[];
  /** Runs once a stdio client has gone and the server has closed. Defaults to ending the process. */
  onDisconnect?: () => unknown;
}

export interface McpServer extends McpUpdates {
  /** Serves one client, of either protocol era, on a transport of either SDK. Defaults to stdio. */
  connect(transport?: Transport): Promise<void>;
  close(): Promise<void>;
}

/** Serves tools, resources and prompts on stdio, or on any other transport with one client. */
export function createMcpServer(options: McpServerOptions): McpServer {
  assertFields("createMcpServer", options, { ...MCP_OPTIONS, scopes: "strings", onDisconnect: "function" });
  const service = new Service(options);
  const peer = { caller: localCaller(options.scopes), toolsets: options.defaultToolsets, streams: true };
  const connections: { close(): Promise<void> }[] = [];

  async function openServer({ era }: { era: "legacy" | "modern" }) {
    await service.tasks?.load();
    const server = createServer(service, { peerOf: () => peer, hearsChanges: true, era });
    server.onclose = forwardChanges(service, server, { caller: () => peer.caller, era });
    return server;
  }

  function onerror(error: Error): void {
    // The parser and the SDK quote the message at fault, which may hold a secret.
    const reason = error instanceof SyntaxError ? "" : error.message.replace(/[[{].*/s, "");
    service.logger.warn({}, `MCP transport: ${reason || "a message is not valid JSON-RPC"}`);
  }

  const close = () => service.close(connections.splice(0));

  async function clientLeft(): Promise<void> {
    await service.runs.settled(LAST_REPLIES_MS);
    await setImmediate();
    await close();
    await (options.onDisconnect ?? exitSoon)();
  }

  function connectStdio(transport: Transport) {
    const release = reserveStdout(transport);
    const connection = serveStdio(openServer, { transport, onerror });
    process.stdin.once("end", clientLeft);
    return {
      async close() {
        process.stdin.off("end", clientLeft);
        await connection.close();
        // A client that has left may still be reading.
        if (!process.stdin.readableEnded) release();
      },
    };
  }

  return {
    ...service.updates,
    async connect(transport = new StdioServerTransport()) {
      connections.push(
        usesStdout(transport) ? connectStdio(transport) : serveStdio(openServer, { transport, onerror }),
      );
    },
    close,
  };
}

/** The program's timers and sockets must not keep it alive. With none, it ends sooner by itself. */
function exitSoon(): void {
  setTimeout(() => process.exit(), OWN_CLEAN_UP_MS).unref();
}
