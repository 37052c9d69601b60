import type { DisplayBlock } from "@patchbay/display";
import type { Issue } from "./schema/issues.ts";

/** What a handler returns: `data` for programs, `display` for people and models. */
export interface ToolResult<Data = unknown> {
  data?: Data;
  display?: readonly DisplayBlock[];
}

export type FailureCode =
  | "unknown_tool"
  | "invalid_arguments"
  | "timeout"
  | "cancelled"
  | "internal"
  | "cannot_ask"
  | "input_required"
  | "failed"
  | (string & {});

/** Why a call failed, in words that the caller may see. */
export interface ToolFailure {
  code: FailureCode;
  message: string;
  issues?: Issue[];
  data?: unknown;
}

export type ToolOutcome = ({ ok: true } & ToolResult) | { ok: false; error: ToolFailure };

const BRAND = Symbol.for("@patchbay/tool-registry/ToolError");

/** An expected failure. Its message reaches the caller, unlike that of any other error. */
export class ToolError extends Error {
  override readonly name = "ToolError";
  readonly code: FailureCode;
  readonly issues?: Issue[];
  readonly data?: unknown;

  constructor(
    message: string,
    { code = "failed", issues, data }: Partial<Omit<ToolFailure, "message">> = {},
  ) {
    super(message);
    this.code = code;
    this.issues = issues;
    this.data = data;
  }

  get [BRAND](): true {
    return true;
  }

  toFailure(): ToolFailure {
    const { code, message, issues, data } = this;
    return { code, message, ...(issues && { issues }), ...(data !== undefined && { data }) };
  }
}

/** Unlike `instanceof`, this holds when a tool was written against another installed copy of this package. */
export function isToolError(error: unknown): error is ToolError {
  return error instanceof Error && BRAND in error;
}

export function failure(code: FailureCode, message: string): ToolOutcome {
  return { ok: false, error: { code, message } };
}
