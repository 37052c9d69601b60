import { hash, randomUUID } from "node:crypto";
import {
  type ElicitInputParams,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  ProtocolError,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import { type Answer, compileForm, describeIssues, type Question, ToolError } from "@patchbay/tool-registry";
import { forClient } from "./errors.ts";
import type { QuestionStore } from "./question-store.ts";

const ANSWER_WITHIN_MS = 10 * 60_000;

// A field to set, so that a client which accepts forms unseen has not said yes.
const CONFIRMATION = {
  type: "object",
  properties: { confirm: { type: "boolean", title: "Go ahead" } },
  required: ["confirm"],
};

interface Waiting {
  /** The name of the open question, and its key on the wire. */
  name: string;
  key: string;
  answers: [name: string, answer: Answer][];
}

/**
 * The questions of one request. A question ends the run, and the request comes again with the answer and a
 * random ticket. The ticket works once, and only for the same caller and request.
 */
export class Dialogue {
  readonly #store: QuestionStore;
  readonly #subject: unknown;
  readonly #responses?: Record<string, unknown>;
  #answers = new Map<string, Answer>();
  /** The questions that this run has had answered. */
  readonly #asked: string[] = [];
  #open?: { name: string; question: Question };

  /** `subject` is all that an answer is given for: the caller, the tool and the arguments. */
  constructor(store: QuestionStore, subject: unknown, responses?: Record<string, unknown>) {
    this.#store = store;
    this.#subject = subject;
    this.#responses = responses;
  }

  /** Takes up the answers that a ticket stands for. */
  async resume(ticket: unknown): Promise<void> {
    const stored = await this.#store.take(this.#keyOf(ticket));
    if (!stored) {
      const message =
        "This answer has expired, was already used or is for another request. Call again without it.";
      throw forClient(
        new ProtocolError(ProtocolErrorCode.InvalidParams, message, { reason: "invalid_request_state" }),
      );
    }
    const { name, key, answers }: Waiting = JSON.parse(stored);
    this.#answers = new Map(answers);
    const answer = this.#responseTo(key);
    if (answer) this.#answers.set(name, answer);
  }

  async confirm(message: string): Promise<boolean> {
    const answer = this.#answerTo({ message, schema: CONFIRMATION });
    return answer.action === "accept" && answer.content.confirm === true;
  }

  async ask(question: Question): Promise<Answer> {
    const form = compileForm(question.schema);
    const answer = this.#answerTo({ ...question, schema: form.jsonSchema });
    if (answer.action !== "accept") return answer;
    const checked = await form.validate(structuredClone(answer.content));
    if (checked.ok) return { action: "accept", content: checked.value as Record<string, unknown> };
    throw new ToolError(`The user's answer is invalid: ${describeIssues(checked.issues)}`);
  }

  /** If the run stopped at a question, the result that puts it to the user. */
  suspend(): Promise<InputRequiredResult> | undefined {
    return this.#open && this.#put(this.#open.name, this.#open.question);
  }

  async #put(name: string, question: Question): Promise<InputRequiredResult> {
    const { message, schema, key = "answer" } = question;
    const ticket = randomUUID();
    const waiting: Waiting = { name, key, answers: [...this.#answers] };
    await this.#store.put(this.#keyOf(ticket), JSON.stringify(waiting), ANSWER_WITHIN_MS);
    const requestedSchema = schema as ElicitInputParams["requestedSchema"];
    const inputRequests = { [key]: inputRequired.elicit({ message, requestedSchema }) };
    return inputRequired({ inputRequests, requestState: ticket });
  }

  #answerTo(question: Question): Answer {
    const { key, message, acceptEarlyAnswer } = question;
    const wording = JSON.stringify([key, message]);
    // The same words asked twice are two questions.
    const repeats = this.#asked.filter((earlier) => earlier === wording).length;
    const name = `${repeats}:${wording}`;
    const early = key && acceptEarlyAnswer && repeats === 0 ? this.#responseTo(key) : undefined;
    const answer = this.#answers.get(name) ?? early;
    if (answer) {
      this.#asked.push(wording);
      this.#answers.set(name, answer);
      return answer;
    }
    this.#open ??= { name, question };
    throw new ToolError("Waiting for the user's answer.", { code: "input_required" });
  }

  #responseTo(key: string): Answer | undefined {
    const response = inputResponse(this.#responses, key);
    if (response.kind !== "elicit") return undefined;
    const { action, content = {} } = response;
    return action === "accept" ? { action, content } : { action };
  }

  #keyOf(ticket: unknown): string {
    return hash("sha256", JSON.stringify([ticket, this.#subject], withSortedKeys));
  }
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([first], [second]) => (first < second ? -1 : 1)));
}
