import {
  type CallToolRequestParams,
  type ListToolsResult,
  ProtocolError,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import { accessOf, converse, type Exchange, throwIfCannotAsk } from "./exchange.ts";
import { listingOf } from "./tool-listing.ts";
import { failureResult, successResult } from "./tool-result.ts";

export function listTools(exchange: Exchange): ListToolsResult {
  return { tools: exchange.service.options.source.list(accessOf(exchange)).map(listingOf) };
}

export function callTool(exchange: Exchange, { name, arguments: args }: CallToolRequestParams) {
  const { source, unknownTool } = exchange.service.options;
  return converse(exchange, [name, args ?? {}], async (context) => {
    const hasOutputSchema = source.get(name)?.outputJsonSchema !== undefined;
    const outcome = await source.invoke(name, args, context);
    if (outcome.ok) return successResult(outcome, hasOutputSchema);

    throwIfCannotAsk(exchange, outcome.error);
    if (outcome.error.code !== "unknown_tool") return failureResult(outcome.error, hasOutputSchema);
    if (unknownTool) return failureResult(unknownTool(name), false);
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, outcome.error.message);
  });
}
