import {
  type ClientCapabilities,
  MissingRequiredClientCapabilityError,
  ProtocolError,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import { assertJson, isToolError, type ToolError } from "@patchbay/tool-registry";
import { TASKS_EXTENSION_ID } from "../tasks/task-record.ts";
import { declaredInRequest, type Exchange } from "./exchange.ts";
import { withinLimit } from "./result-limit.ts";

const meantForClient = new WeakSet<ProtocolError>();

/** Marks an error as ours. Any other ProtocolError may be an upstream server's, and hold its secrets. */
export function forClient(error: ProtocolError): ProtocolError {
  meantForClient.add(error);
  return error;
}

export const INTERNAL_ERROR = "Internal error. The server's log has the details.";

export function staleAnswer(): ProtocolError {
  const message =
    "This answer has expired, was already used or is for another request. Call again without it.";
  return forClient(
    new ProtocolError(ProtocolErrorCode.InvalidParams, message, { reason: "invalid_request_state" }),
  );
}

export function internalError(): ProtocolError {
  return forClient(new ProtocolError(ProtocolErrorCode.InternalError, INTERNAL_ERROR));
}

/** 2026-07-28 has an error of its own for a client that lacks what a request needs. */
export function throwIfClientLacks(
  { service, request }: Exchange,
  failure: { code: string; message: string },
): void {
  let requiredCapabilities: ClientCapabilities | undefined;
  if (failure.code === "cannot_ask") requiredCapabilities = { elicitation: { form: {} } };
  if (failure.code === "needs_tasks" && service.tasks)
    requiredCapabilities = { extensions: { [TASKS_EXTENSION_ID]: {} } };
  if (!requiredCapabilities || !declaredInRequest(request)) return;
  throw forClient(new MissingRequiredClientCapabilityError({ requiredCapabilities }, failure.message));
}

/** Turns an error into one that the client may see. The SDK would send any error's own message. */
export function publicError(exchange: Exchange, error: unknown): ProtocolError {
  const { service, peer, request } = exchange;
  if (error instanceof ProtocolError && meantForClient.has(error)) return error;
  const explained = isToolError(error) ? error : service.options.source.explain?.(error);
  if (explained) {
    throwIfClientLacks(exchange, explained);
    return sendable(exchange, explained);
  }
  if (!request.signal.aborted) {
    service.logger.error({ err: error, caller: peer.caller?.name }, `Could not serve ${request.method}.`);
  }
  return internalError();
}

/** An error is held to the same rules as a result. One that cannot be written would leave the client waiting. */
function sendable(exchange: Exchange, { message, data }: ToolError): ProtocolError {
  try {
    assertJson({ data });
    withinLimit({ message, data }, exchange.service.maxResultBytes, "The request failed. ");
    return new ProtocolError(ProtocolErrorCode.InvalidParams, message, data);
  } catch (error) {
    return publicError(exchange, error);
  }
}
