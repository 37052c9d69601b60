import {
  type CallToolRequestParams,
  type CallToolResult,
  type ListToolsResult,
  ProtocolError,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import { advertisedName, isToolError, type ToolContext, type ToolOutcome } from "@patchbay/tool-registry";
import { allowingTask } from "./as-task.ts";
import { converse } from "./converse.ts";
import { forClient, INTERNAL_ERROR, internalError, throwIfClientLacks } from "./errors.ts";
import { accessOf, type Exchange } from "./exchange.ts";
import { withinLimit } from "./result-limit.ts";
import { listingOf } from "./tool-listing.ts";
import { failureResult, successResult } from "./tool-result.ts";

export function listTools(exchange: Exchange): ListToolsResult {
  return { tools: exchange.service.options.source.list(accessOf(exchange)).map(listingOf) };
}

export function callTool(exchange: Exchange, { name, arguments: args }: CallToolRequestParams) {
  const { service, request } = exchange;
  const { source } = service.options;
  const tool = source.get(name);
  // A client's own rules go by the name that it was shown, so a tool answers to no other.
  if (!tool || advertisedName(tool) !== name) return refuse(exchange, name);
  // A run that waited for an answer does not pass the registry again, and the tool may have gone since.
  if (request.requestState() !== undefined && !source.list(accessOf(exchange)).includes(tool))
    return refuse(exchange, name);

  const render = (outcome: ToolOutcome) => {
    const hasOutputSchema = tool.outputJsonSchema !== undefined;
    return outcome.ok
      ? withinLimit(successResult(outcome, hasOutputSchema), service.maxResultBytes, "The tool ran. ")
      : withinLimit(
          failureResult(outcome.error, hasOutputSchema),
          service.maxResultBytes,
          "The tool failed. ",
        );
  };

  const run = async (context: ToolContext, isTask: () => boolean) => {
    // An answer is bound to the arguments as sent, so a run that may ask gets a copy.
    const given = context.canConfirm ? structuredClone(args) : args;
    // The spread comes last, since on Node 20 adding a field after one is slow.
    const outcome = await source.invoke(name, given, { assertSendable: render, ...context });
    if (!outcome.ok) {
      if (outcome.error.code === "unknown_tool") return unknownResult(exchange, name);
      throwIfClientLacks(exchange, outcome.error);
      // A task that crashed has failed. One whose tool said no has a result.
      if (outcome.error.code === "internal" && isTask()) throw internalError();
    }
    try {
      // Middleware may have changed the outcome in place since it was checked.
      return render(outcome);
    } catch (err) {
      if (isToolError(err)) return failureResult(err.toFailure(), false);
      const fields = { err, tool: tool.name, caller: context.caller?.name };
      service.logger.error(fields, `The result of tool "${tool.name}" cannot be sent.`);
      return failureResult({ code: "internal", message: INTERNAL_ERROR }, false);
    }
  };
  return converse(exchange, [name, args ?? {}], (context) => allowingTask(exchange, context, run));
}

async function refuse(exchange: Exchange, name: string): Promise<CallToolResult> {
  // The registry keeps the record of refusals.
  await exchange.service.options.source.invoke(
    name,
    {},
    { caller: exchange.peer.caller, allows: () => false },
  );
  return unknownResult(exchange, name);
}

function unknownResult({ service }: Exchange, name: string): CallToolResult {
  const { unknownTool } = service.options;
  if (!unknownTool)
    throw forClient(new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool: ${name}`));
  return failureResult(unknownTool(name), false);
}
