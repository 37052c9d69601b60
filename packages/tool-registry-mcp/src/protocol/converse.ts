import type { InputRequiredResult } from "@modelcontextprotocol/server";
import { createContext, type Progress, type ToolContext } from "@patchbay/tool-registry";
import { Dialogue } from "./dialogue.ts";
import { accessOf, declaredInRequest, type Exchange } from "./exchange.ts";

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
  const { caller, allows } = accessOf(exchange);
  const context = createContext({
    caller,
    allows,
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
