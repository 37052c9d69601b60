import {
  type CallToolRequestParams,
  type CallToolResult,
  type ListToolsResult,
  ProtocolError,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import { advertisedName } from "@patchbay/tool-registry";
import { converse } from "./converse.ts";
import { throwIfCannotAsk } from "./errors.ts";
import { accessOf, type Exchange } from "./exchange.ts";
import { listingOf } from "./tool-listing.ts";
import { failureResult, successResult } from "./tool-result.ts";

export function listTools(exchange: Exchange): ListToolsResult {
  return { tools: exchange.service.options.source.list(accessOf(exchange)).map(listingOf) };
}

export function callTool(exchange: Exchange, { name, arguments: args }: CallToolRequestParams) {
  const { source } = exchange.service.options;
  return converse(exchange, [name, args ?? {}], async (context) => {
    const tool = source.get(name);
    // A client's own rules go by the name that it was shown, so a tool answers to no other.
    if (!tool || advertisedName(tool) !== name) return refuseUnknown(exchange, name);

    const hasOutputSchema = tool.outputJsonSchema !== undefined;
    const outcome = await source.invoke(name, args, context);
    if (outcome.ok) return successResult(outcome, hasOutputSchema);
    if (outcome.error.code === "unknown_tool") return refuseUnknown(exchange, name);
    throwIfCannotAsk(exchange, outcome.error);
    return failureResult(outcome.error, hasOutputSchema);
  });
}

function refuseUnknown({ service }: Exchange, name: string): CallToolResult {
  const { unknownTool } = service.options;
  if (!unknownTool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool: ${name}`);
  return failureResult(unknownTool(name), false);
}
