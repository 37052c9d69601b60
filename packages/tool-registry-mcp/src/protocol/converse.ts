import { type InputRequiredResult, inputRequired } from "@modelcontextprotocol/server";
import {
  createContext,
  type InvokeOptions,
  type Progress,
  Questions,
  type ToolContext,
} from "@patchbay/tool-registry";
import { Dialogue } from "../questions/dialogue.ts";
import { ANSWER_WITHIN_MS, answerOf, askingBy, formOf, type Show, unanswered } from "../questions/forms.ts";
import { staleAnswer } from "./errors.ts";
import { declaredInRequest, type Exchange, plainContext } from "./exchange.ts";

/** Runs code that may report progress and ask the user. `subject` is what an answer will be bound to. */
export async function converse<Result>(
  exchange: Exchange,
  subject: unknown,
  run: (context: ToolContext) => Promise<Result>,
): Promise<Result | InputRequiredResult> {
  const { service, peer, request } = exchange;
  const { caller, allows, signal, _meta, headers } = plainContext(exchange);
  const progress = progressReporter(exchange);
  const start = (options?: InvokeOptions) =>
    service.runs.track(
      run(createContext({ caller, allows, signal, _meta, headers, progress: progress?.report, ...options })),
    );

  try {
    const ticket = request.requestState();
    if (ticket === undefined && !canAsk(exchange)) return await start();
    if (!declaredInRequest(request))
      return await start(canAsk(exchange) ? askingBy(showOnStream(exchange)) : {});

    // The run does not pass the check of scopes again, so an answer holds only while they are the same.
    const bound = [caller?.id, caller?.scopes.toSorted(), request.method, subject];
    const waiting = ticket === undefined ? undefined : await service.waitingRoom.take(bound, ticket);
    if (ticket !== undefined && !waiting) throw staleAnswer();
    const dialogue =
      waiting?.dialogue ??
      new Dialogue(
        (own) =>
          start({
            signal: own.signal,
            progress: (update) => own.progress(update),
            ...askingBy((question) => own.show(question)),
          }),
        peer.revoked,
      );
    const turn = { signal, responses: request.inputResponses, progress: progress?.report };
    const step = await dialogue.advance(turn, waiting?.transcript);
    if ("result" in step) return step.result as Result;

    const requestState = await service.waitingRoom.put(bound, dialogue, step.transcript);
    const inputRequests = { [step.transcript.key]: inputRequired.elicit(formOf(step.question)) };
    return inputRequired({ inputRequests, requestState });
  } finally {
    progress?.finish();
  }
}

/** As `converse`, for a resource or a prompt. The registry makes a tool's questions fail closed, and this, theirs. */
export function converseSafely<Result>(
  exchange: Exchange,
  subject: unknown,
  run: (context: ToolContext) => Promise<Result>,
) {
  return converse(exchange, subject, (host) => {
    const questions = new Questions(host);
    return questions.run(() => run(questions.context));
  });
}

/** A 2025 client is asked on the reply's stream, while its request stays open. */
function showOnStream({ request }: Exchange): Show {
  return async (question) => {
    const options = { signal: request.signal, timeout: ANSWER_WITHIN_MS };
    try {
      return answerOf(
        await request.send({ method: "elicitation/create", params: formOf(question) }, options),
      );
    } catch {
      throw unanswered();
    }
  };
}

function canAsk({ server, peer, request }: Exchange): boolean {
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
