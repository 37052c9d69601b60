import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  MissingRequiredClientCapabilityError,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import {
  type Access,
  createContext,
  isToolError,
  type Progress,
  type ToolContext,
} from "@patchbay/tool-registry";
import type { Service } from "../service.ts";
import { isSelected } from "../toolsets.ts";
import { Dialogue } from "./dialogue.ts";
import type { Peer } from "./peer.ts";

/** One request being served. */
export interface Exchange {
  service: Service;
  server: Server;
  peer: Peer;
  request: ServerContext["mcpReq"];
}

/** The one filter that listing and calling share. */
export function accessOf({ service, peer }: Exchange): Access {
  return {
    caller: peer.caller,
    allows: (tool) =>
      !tool.capabilities?.duplex && isSelected(tool, peer.toolsets) && service.policy.allows(tool),
  };
}

/** A context for code that cannot ask the user, such as a completer. */
export function plainContext(exchange: Exchange): ToolContext {
  return createContext({ ...accessOf(exchange), signal: exchange.request.signal });
}

/** Runs code that may report progress and ask the user. `subject` is what an answer will be bound to. */
export async function converse<Result>(
  exchange: Exchange,
  subject: unknown,
  run: (context: ToolContext) => Promise<Result>,
): Promise<Result | InputRequiredResult> {
  const { service, peer, request } = exchange;
  const bound = [peer.caller?.id, request.method, subject];
  const dialogue = new Dialogue(service.questions, bound, request.inputResponses);
  const ticket = request.requestState();
  if (ticket !== undefined) await dialogue.resume(ticket);

  const progress = progressReporter(exchange);
  const canConfirm = canAsk(exchange);
  const context = createContext({
    ...accessOf(exchange),
    signal: request.signal,
    progress: progress?.report,
    confirm: canConfirm ? (message) => dialogue.confirm(message) : undefined,
    ask: canConfirm ? (question) => dialogue.ask(question) : undefined,
  });
  try {
    const result = await run(context);
    return dialogue.suspend() ?? result;
  } catch (error) {
    const question = dialogue.suspend();
    if (question) return question;
    throw error;
  } finally {
    progress?.finish();
  }
}

/** 2026-07-28 has an error of its own for a client that lacks what a request needs. */
export function throwIfCannotAsk({ request }: Exchange, failure: { code: string; message: string }): void {
  if (failure.code !== "cannot_ask" || !isModern(request)) return;
  const requiredCapabilities = { elicitation: { form: {} } };
  throw new MissingRequiredClientCapabilityError({ requiredCapabilities }, failure.message);
}

/** Turns an error into one that the client may see. The SDK would send any error's own message. */
export function publicError(exchange: Exchange, error: unknown): ProtocolError {
  const { service, peer, request } = exchange;
  if (error instanceof ProtocolError) return error;
  if (isToolError(error)) {
    throwIfCannotAsk(exchange, error);
    return new ProtocolError(ProtocolErrorCode.InvalidParams, error.message, error.data);
  }
  if (!request.signal.aborted) {
    service.logger.error({ err: error, caller: peer.caller?.name }, `Could not serve ${request.method}.`);
  }
  return new ProtocolError(
    ProtocolErrorCode.InternalError,
    "Internal error. The server's log has the details.",
  );
}

function isModern(request: Exchange["request"]): boolean {
  return declaredInRequest(request) !== undefined;
}

function declaredInRequest(request: Exchange["request"]): ClientCapabilities | undefined {
  const envelope: Record<string, unknown> | undefined = request.envelope;
  return envelope?.[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined;
}

function canAsk({ server, peer, request }: Exchange): boolean {
  // A 2025 client is asked on the reply's stream, and a later one in the result itself.
  const capabilities =
    declaredInRequest(request) ?? (peer.streams ? server.getClientCapabilities() : undefined);
  const elicitation = capabilities?.elicitation;
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}

function progressReporter({ peer, request }: Exchange) {
  const progressToken = request._meta?.progressToken;
  if (progressToken === undefined || !peer.streams) return undefined;
  // The protocol wants progress to rise, and to stop with the result.
  let reached = Number.NEGATIVE_INFINITY;
  return {
    report({ progress, total, message }: Progress): void {
      if (!(progress > reached)) return;
      reached = progress;
      const params = { progressToken, progress, total, message };
      request.notify({ method: "notifications/progress", params }).catch(() => {});
    },
    finish(): void {
      reached = Number.POSITIVE_INFINITY;
    },
  };
}
