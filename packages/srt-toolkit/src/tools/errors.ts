import { ToolError } from "@patchbay/tool-registry";

/** A record's field is wrong. `hint` explains where the message is one of HydraSRT's fixed, terse ones. */
export class FieldError extends ToolError {
  readonly field: string;
  readonly problem: string;
  readonly hint: string | undefined;

  constructor(field: string, problem: string, hint?: string) {
    super(`${field} ${problem}${hint ? `: ${hint}` : ""}`, {
      code: "invalid_record",
      data: { errors: { [field]: [problem] }, ...(hint && { hints: { [field]: hint } }) },
    });
    this.field = field;
    this.problem = problem;
    this.hint = hint;
  }

  /** The same error, for a record that is nested at `path`. */
  under(path: string): FieldError {
    return new FieldError(`${path}.${this.field}`, this.problem, this.hint);
  }
}

export const BLANK = "can't be blank";
export const INVALID = "is invalid";
export const TAKEN = "has already been taken";

/** Passes on a record that was looked up, or fails the call as HydraSRT does. */
export function found<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new ToolError("Not found", { code: "not_found" });
  return value;
}

/** Does work on a nested record, so that its errors say which one is meant. */
export function within<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof FieldError ? error.under(path) : error;
  }
}
