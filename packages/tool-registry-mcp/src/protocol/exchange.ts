import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { type Access, createContext, type ToolContext } from "@patchbay/tool-registry";
import type { Service } from "../service.ts";
import { isSelected } from "../toolsets.ts";
import type { Peer } from "./peer.ts";

/** One request being served. */
export interface Exchange {
  service: Service;
  server: Server;
  peer: Peer;
  request: ServerContext["mcpReq"];
}

/** The one filter that listing and calling share. */
export function accessOf({ service, peer }: Pick<Exchange, "service" | "peer">): Access {
  return {
    caller: peer.caller,
    allows: (tool) =>
      !tool.capabilities?.duplex && isSelected(tool, peer.toolsets) && service.policy.allows(tool),
  };
}

/** A context for code that cannot ask the user, such as a completer. */
export function plainContext(exchange: Exchange): ToolContext {
  const { signal, _meta } = exchange.request;
  // Not spread, since on Node 20 adding fields after a spread is slow.
  const { caller, allows } = accessOf(exchange);
  return createContext({ caller, allows, signal, _meta, headers: exchange.peer.headers });
}

/** The capabilities that come with each 2026-07-28 request, and with no earlier one. */
export function declaredInRequest(request: Exchange["request"]): ClientCapabilities | undefined {
  const envelope: Record<string, unknown> | undefined = request.envelope;
  return envelope?.[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined;
}
