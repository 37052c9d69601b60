/** What is wrong with one field. */
export interface Mistake {
  field: string;
  message: string;
  /** Explains a terse message. */
  hint?: string;
  /** For an endpoint's field. */
  endpointId?: string;
  /** For a route's field, where a change may be to several. */
  routeId?: string;
}

export const BLANK = "can't be blank";
export const INVALID = "is invalid";
export const TAKEN = "has already been taken";

export const MOST_MISTAKES = 50;

/** A refusal whose message is safe to show. It repeats no secret. */
export class ControlError extends Error {
  readonly code: string;
  /** The route that it is about, where a change may be to several. */
  routeId: string | undefined;

  constructor(code: string, message: string, routeId?: string) {
    super(message);
    this.code = code;
    this.routeId = routeId;
  }
}

/** A record is refused, for all these reasons. */
export class InvalidError extends ControlError {
  /** As many as are told. */
  readonly mistakes: Mistake[];
  readonly all: Mistake[];

  constructor(...mistakes: Mistake[]) {
    const listed = mistakes.slice(0, MOST_MISTAKES);
    const lines = listed.map(({ field, message, hint }) => `${field} ${message}${hint ? `: ${hint}` : ""}`);
    super("invalid_record", lines.join("\n"));
    this.mistakes = listed;
    this.all = mistakes;
  }
}

export function assertNone(mistakes: Mistake[]): void {
  if (mistakes.length > 0) throw new InvalidError(...mistakes);
}

/** The result of some work, or the refusal that it met. */
export function attempt<Result>(work: () => Result): Result | InvalidError {
  try {
    return work();
  } catch (error) {
    if (error instanceof InvalidError) return error;
    throw error;
  }
}

/** Passes on a record that was looked up, or refuses. */
export function found<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new ControlError("not_found", "Not found");
  return value;
}
