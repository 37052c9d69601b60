import type { DetailedTask } from "@modelcontextprotocol/server/ext/tasks";

/** The SDK exports this too, from a module that only a server with tasks should have to load. */
export const TASKS_EXTENSION_ID = "io.modelcontextprotocol/tasks";

/** A task as it is stored. Only the server that runs it writes this. The others leave it mail. */
export interface TaskRecord {
  task: DetailedTask;
  /** What its caller held at the start, and must still hold. */
  scopes: readonly string[];
  /** When to take the server that runs it for dead, unless it has written again. */
  aliveUntil: number;
}

export const cancelKey = (key: string) => `${key}:cancel`;
export const answerKey = (key: string, question: string) => `${key}:answer:${question}`;

export const isOpen = ({ status }: DetailedTask) => status === "working" || status === "input_required";

export function msLeft({ createdAt, ttlMs }: DetailedTask): number {
  return Date.parse(createdAt) + Number(ttlMs) - Date.now();
}

const message = "The server stopped before the task ended. Part of it may have been done.";

export const INTERRUPTED = {
  status: "failed",
  statusMessage: message,
  error: { code: -32603, message },
} as const;
