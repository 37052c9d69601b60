import { inputResponse } from "@modelcontextprotocol/server";
import type { Answer, Progress, Question } from "@patchbay/tool-registry";
import { answerOf, unanswered } from "./forms.ts";

/** All that another server needs to take over a dialogue. */
export interface Transcript {
  /** The name of the open question, and its key on the wire. */
  name: string;
  key: string;
  answers: [name: string, answer: Answer][];
}

/** The request that a dialogue is serving now. */
export interface Turn {
  signal: AbortSignal;
  responses?: Record<string, unknown>;
  progress?(update: Progress): void;
}

interface OpenQuestion {
  name: string;
  question: Question;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

type Step = { result: unknown } | { question: Question; transcript: Transcript };

/**
 * One run of a handler under 2026-07-28, where a question ends the request and its answer comes with the next.
 * The run waits in between, so it spans several requests, or turns.
 */
export class Dialogue {
  readonly #run: (dialogue: Dialogue) => Promise<unknown>;
  readonly #revoked: AbortSignal | undefined;
  readonly #controller = new AbortController();
  readonly #open: OpenQuestion[] = [];
  readonly #asked: string[] = [];
  #answers = new Map<string, Answer>();
  #running?: Promise<Step>;
  #turn?: Turn;
  #onQuestion?: () => void;
  #hasEnded = false;

  /** `revoked` ends the run between its turns too. */
  constructor(run: (dialogue: Dialogue) => Promise<unknown>, revoked?: AbortSignal) {
    this.#run = run;
    this.#revoked = revoked;
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  progress(update: Progress): void {
    this.#turn?.progress?.(update);
  }

  async show(question: Question): Promise<Answer> {
    if (this.signal.aborted || this.#hasEnded) throw unanswered();
    const { key, message, schema, acceptEarlyAnswer } = question;
    const wording = JSON.stringify([key, message, schema]);
    // The same words asked twice are two questions.
    const repeats = this.#asked.filter((earlier) => earlier === wording).length;
    this.#asked.push(wording);
    const name = `${repeats}:${wording}`;
    if (key && acceptEarlyAnswer && repeats === 0) this.#record(name, key);
    return (
      this.#answers.get(name) ??
      new Promise((resolve, reject) => {
        this.#open.push({ name, question, resolve, reject });
        this.#onQuestion?.();
      })
    );
  }

  /** Lets the run go on to its result or its next question. `transcript` says what this turn may answer. */
  async advance(turn: Turn, transcript?: Transcript): Promise<Step> {
    this.#turn = turn;
    if (transcript) {
      this.#answers = new Map([...this.#answers, ...transcript.answers]);
      const answer = this.#record(transcript.name, transcript.key);
      if (answer) this.#open.shift()?.resolve(answer);
    }
    turn.signal.addEventListener("abort", this.abandon);
    if (turn.signal.aborted) this.abandon();
    try {
      this.#running ??= this.#runToEnd();
      return await Promise.race([this.#running, this.#nextQuestion()]);
    } finally {
      turn.signal.removeEventListener("abort", this.abandon);
      this.#turn = undefined;
      this.#onQuestion = undefined;
    }
  }

  /** Nobody will answer, so the run gets a no to each question and can end. */
  readonly abandon = (): void => {
    this.#controller.abort();
    for (const { reject } of this.#open.splice(0)) reject(unanswered());
  };

  async #runToEnd(): Promise<Step> {
    this.#revoked?.addEventListener("abort", this.abandon);
    try {
      return { result: await this.#run(this) };
    } finally {
      this.#revoked?.removeEventListener("abort", this.abandon);
      this.#hasEnded = true;
    }
  }

  #nextQuestion(): Promise<Step> {
    return new Promise((resolve) => {
      this.#onQuestion = () => {
        const [first] = this.#open;
        if (!first) return;
        const { name, question } = first;
        resolve({
          question,
          transcript: { name, key: question.key ?? "answer", answers: [...this.#answers] },
        });
      };
      this.#onQuestion();
    });
  }

  #record(name: string, key: string): Answer | undefined {
    const response = inputResponse(this.#turn?.responses, key);
    if (response.kind === "elicit" && !this.#answers.has(name)) this.#answers.set(name, answerOf(response));
    return this.#answers.get(name);
  }
}
