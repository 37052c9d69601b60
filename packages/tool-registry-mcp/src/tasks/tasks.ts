import { setTimeout } from "node:timers/promises";
import {
  inputResponse,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { TaskAccess, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { assertFields, type Caller, type Logger, ToolError } from "@patchbay/tool-registry";
import { randomUUID, sha256 } from "../crypto.ts";
import { answerOf } from "../questions/forms.ts";
import { RunningTask } from "./running-task.ts";
import { answerKey, cancelKey, INTERRUPTED, isOpen, msLeft, type TaskRecord } from "./task-record.ts";
import { memoryStore, type TaskStore } from "./task-store.ts";

const POLL_MS = 1000;
const MOST_RUNNING_EACH = 100;

export interface TaskOptions {
  /** Defaults to this process's memory. */
  store?: TaskStore;
  /** How long a task may run and its result be fetched, from its start. Defaults to a day. */
  ttlMs?: number;
}

/** A server's tasks. Each is stored under a hash of its id and its caller's, so nobody else can name it. */
export class Tasks {
  readonly #running = new Map<string, RunningTask>();
  readonly #countByCaller = new Map<string | undefined, number>();
  readonly #store: TaskStore;
  readonly #ttlMs: number;
  readonly #logger: Logger;
  #Extension!: typeof TasksExtension;

  constructor(options: TaskOptions, logger: Logger) {
    assertFields("tasks", options, { store: "any", ttlMs: "any" });
    const { store = memoryStore(), ttlMs = 24 * 60 * 60_000 } = options;
    if (!store?.get || !store.put) throw new Error("tasks.store needs get(key) and put(key, value, ttlMs).");
    if (!(Number.isSafeInteger(ttlMs) && ttlMs >= 1))
      throw new Error("tasks.ttlMs must be a whole number, 1 or more.");
    this.#store = store;
    this.#ttlMs = ttlMs;
    this.#logger = logger;
  }

  /** Resolves once the task is stored, since a client may ask any server about it at once. */
  async start(caller: Caller | undefined): Promise<RunningTask> {
    if (this.#countByCaller.get(caller?.id) === MOST_RUNNING_EACH) {
      const message = `A caller may run ${MOST_RUNNING_EACH} tasks at once. Try again when one has ended.`;
      throw new ToolError(message, { code: "too_many_at_once" });
    }
    const [taskId, now] = [randomUUID(), new Date().toISOString()];
    const key = keyOf(caller?.id, taskId);
    const times = { createdAt: now, lastUpdatedAt: now, ttlMs: this.#ttlMs, pollIntervalMs: POLL_MS };
    const task = new RunningTask(
      key,
      this.#store,
      { taskId, status: "working", ...times },
      caller?.scopes ?? [],
    );
    this.#running.set(key, task);
    this.#count(caller?.id, 1);
    task.signal.addEventListener("abort", () => this.#count(caller?.id, -1));
    try {
      await task.sync();
    } catch (cause) {
      task.end(INTERRUPTED);
      this.#running.delete(key);
      throw new Error("Could not store a new task.", { cause });
    }
    void this.#keepStored(key, task);
    return task;
  }

  /** The SDK's extension is slow to load, and most servers have no tasks. */
  async load(): Promise<void> {
    this.#Extension ??= (await import("@modelcontextprotocol/server/ext/tasks")).TasksExtension;
  }

  /** The SDK's extension, which speaks tasks/get, tasks/update and tasks/cancel for these tasks. Call `load` first. */
  extension(callerOf: (context: ServerContext) => Caller | undefined): TasksExtension {
    const store: TasksExtension["store"] = {
      create: () => Promise.reject(new Error("Tasks are made by start().")),
      get: async (taskId, access) => (await this.#find(taskId, access))?.task,
      cancel: async (taskId, access) => {
        const found = await this.#find(taskId, access);
        if (found?.here) found.here.end({ status: "cancelled" });
        else if (found && isOpen(found.task)) await found.mail(cancelKey(found.key), true);
        return found !== undefined;
      },
      update: async (taskId, responses, access) => {
        const found = await this.#find(taskId, access);
        if (found?.task.status !== "input_required") return found !== undefined;
        for (const name of Object.keys(found.task.inputRequests).filter((open) => open in responses)) {
          const response = inputResponse(responses, name);
          if (response.kind !== "elicit") {
            throw new ProtocolError(
              ProtocolErrorCode.InvalidParams,
              `Response ${name} is no answer to a form.`,
            );
          }
          if (found.here) found.here.answer(name, answerOf(response));
          else await found.mail(answerKey(found.key, name), answerOf(response));
        }
        return true;
      },
    };
    const principal = (context: ServerContext) => {
      const { id, scopes = [] } = callerOf(context) ?? {};
      return JSON.stringify({ id, scopes });
    };
    return new this.#Extension(store, { principal });
  }

  /** Ends the tasks that still run, and resolves when that is stored. */
  async close(): Promise<void> {
    const tasks = [...this.#running.values()];
    this.#running.clear();
    for (const task of tasks) task.end(INTERRUPTED);
    await Promise.allSettled(tasks.map((task) => task.sync()));
  }

  async #find(taskId: string, access?: TaskAccess) {
    const caller: Pick<Caller, "id" | "scopes"> = JSON.parse(String(access?.principal));
    const key = keyOf(caller.id, taskId);
    const here = this.#running.get(key);
    const record: TaskRecord | null =
      here?.record ?? JSON.parse((await this.#guarded((store) => store.get(key))) ?? "null");
    if (!record || msLeft(record.task) <= 0) return undefined;
    if (!record.scopes.every((scope) => caller.scopes.includes(scope))) return undefined;
    const isOrphan = isOpen(record.task) && record.aliveUntil < Date.now();
    const task = isOrphan ? { ...record.task, inputRequests: undefined, ...INTERRUPTED } : record.task;
    const mail = (to: string, value: unknown) =>
      this.#guarded((store) => store.put(to, JSON.stringify(value), Math.max(msLeft(task), 1)));
    return { key, here, task, mail };
  }

  /** The SDK would send a store's error to the client, address and password included. */
  async #guarded<Result>(use: (store: TaskStore) => Result): Promise<Awaited<Result>> {
    try {
      return await use(this.#store);
    } catch (err) {
      this.#logger.error({ err }, "The task store failed.");
      throw new ProtocolError(ProtocolErrorCode.InternalError, "The task store failed. Try again shortly.");
    }
  }

  /** A store that is down loses no result: the task stays here until its end has been saved. */
  async #keepStored(key: string, task: RunningTask): Promise<void> {
    let isFailing = false;
    while (this.#running.has(key)) {
      const signal = task.signal.aborted && isFailing ? undefined : task.signal;
      await setTimeout(POLL_MS, undefined, { signal, ref: false }).catch(() => {});
      try {
        if (await task.sync()) this.#running.delete(key);
        isFailing = false;
      } catch (err) {
        if (!isFailing) this.#logger.error({ err }, "Could not store a task. It will be tried again.");
        isFailing = true;
      }
    }
  }

  #count(callerId: string | undefined, change: number): void {
    const count = (this.#countByCaller.get(callerId) ?? 0) + change;
    if (count === 0) this.#countByCaller.delete(callerId);
    else this.#countByCaller.set(callerId, count);
  }
}

function keyOf(callerId: string | undefined, taskId: string): string {
  return `task:${sha256(JSON.stringify([callerId, taskId]))}`;
}
