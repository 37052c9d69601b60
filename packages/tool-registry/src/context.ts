import type { Access } from "./access.ts";
import { ToolError } from "./outcome.ts";

export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

/** A form for the user to fill in. */
export interface Question {
  message: string;
  /** The schema of an object whose fields are strings, numbers, booleans or choices. */
  schema: object;
  /** Names the question on the wire. */
  key?: string;
  /** Lets a client send the answer under `key` before it is asked. For plain input, never for consent. */
  acceptEarlyAnswer?: boolean;
}

export type Answer =
  { action: "accept"; content: Record<string, unknown> } | { action: "decline" | "cancel" };

/** What a handler knows of its call, and its ways to reach the user. */
export interface ToolContext extends Access {
  /** Aborts when the call is cancelled or times out. */
  signal: AbortSignal;
  progress(update: Progress): void;
  /** Whether `confirm` and `ask` can reach the user. If not, they fail the call. */
  canConfirm: boolean;
  /** Asks for a yes or no. Over MCP it throws, and the handler starts again with the answer: never catch it. */
  confirm(message: string): Promise<boolean>;
  /** Asks the user to fill in a form. The handler starts again, as with `confirm`. */
  ask(question: Question): Promise<Answer>;
}

/** What the host of a call provides. All of it is optional. */
export type InvokeOptions = Partial<ToolContext>;

/** Fills in what the host of a call left out. */
export function createContext(options: InvokeOptions): ToolContext {
  return {
    caller: options.caller,
    allows: options.allows,
    signal: options.signal ?? new AbortController().signal,
    progress: options.progress ?? ignoreProgress,
    canConfirm: options.canConfirm ?? options.confirm !== undefined,
    confirm: options.confirm ?? refuseToAsk,
    ask: options.ask ?? refuseToAsk,
  };
}

function ignoreProgress(): void {}

async function refuseToAsk(): Promise<never> {
  throw new ToolError("This needs an answer from the user, and this client cannot ask for one.", {
    code: "cannot_ask",
  });
}
