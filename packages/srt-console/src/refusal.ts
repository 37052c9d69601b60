import { aboutField, inFormWords, problemInFormWords } from "./form-words.ts";

interface Envelope {
  error?: string;
  code?: string;
  errors?: Record<string, string | string[]>;
  hints?: Record<string, string>;
  question?: string;
  confirm?: string;
}

/** The request may or may not have been carried out. */
export class NoAnswer extends Error {}

/** The gateway's reason for refusing a request, in the console's words. */
export class Refusal extends Error {
  readonly status: number;
  readonly code: string | undefined;
  /** What is wrong with each field, by its path, such as `sources.0.port`. */
  readonly fields: Record<string, string>;
  /** What the user must agree to before the request is repeated. */
  readonly question: { text: string; id: string } | undefined;

  constructor(status: number, { error, code, errors: given = {}, hints = {}, question, confirm }: Envelope) {
    const { detail, ...errors } = given;
    const fields = Object.entries(errors).map(([field, problems]): [string, string] => [
      field,
      problemInFormWords([problems].flat(), hints[field]),
    ]);
    const whole = error ?? detail?.toString();
    const listed = fields.map(([field, problem]) => aboutField(field, problem)).join(" ");
    super(whole ? inFormWords(whole) : listed || `The gateway answered with status ${status}.`);
    this.status = status;
    this.code = code;
    this.fields = Object.fromEntries(fields);
    this.question = question && confirm ? { text: inFormWords(question), id: confirm } : undefined;
  }
}

/** For an input whose blank the gateway would take as an argument that was left out. */
export function assertFilled(field: string, value: string): void {
  if (value.trim() === "") throw new Refusal(422, { errors: { [field]: "can't be blank" } });
}
