import {
  type CallToolRequestParams,
  type CallToolResult,
  type ListToolsResult,
  ProtocolError,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import { advertisedName } from "@patchbay/tool-registry";
import { converse } from "./converse.ts";
import { forClient, INTERNAL_ERROR, throwIfCannotAsk } from "./errors.ts";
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
    if (!tool || advertisedName(tool) !== name) {
      // The registry keeps the record of refusals.
      await source.invoke(name, args, { ...context, allows: () => false });
      return refuseUnknown(exchange, name);
    }

    const hasOutputSchema = tool.outputJsonSchema !== undefined;
    // An answer is bound to the arguments as sent, and the next run starts from them, so a run gets a copy.
    const outcome = await source.invoke(name, context.canConfirm ? structuredClone(args) : args, context);
    if (!outcome.ok) {
      if (outcome.error.code === "unknown_tool") return refuseUnknown(exchange, name);
      throwIfCannotAsk(exchange, outcome.error);
    }
    try {
      return outcome.ok
        ? successResult(outcome, hasOutputSchema)
        : failureResult(outcome.error, hasOutputSchema);
    } catch (err) {
      const fields = { err, tool: tool.name, caller: context.caller?.name };
      exchange.service.logger.error(fields, `The result of tool "${tool.name}" cannot be sent.`);
      return failureResult({ code: "internal", message: INTERNAL_ERROR }, hasOutputSchema);
    }
  });
}

function refuseUnknown({ service }: Exchange, name: string): CallToolResult {
  const { unknownTool } = service.options;
  if (!unknownTool)
    throw forClient(new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool: ${name}`));
  return failureResult(unknownTool(name), false);
}
