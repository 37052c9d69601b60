import type { CallToolResult } from "@modelcontextprotocol/server";
import { createContext, type ToolContext } from "@patchbay/tool-registry";
import { askingBy } from "../questions/forms.ts";
import type { RunningTask } from "../tasks/running-task.ts";
import { TASKS_EXTENSION_ID } from "../tasks/task-record.ts";
import { publicError } from "./errors.ts";
import { declaredInRequest, type Exchange } from "./exchange.ts";

type Run = (context: ToolContext, isTask: () => boolean) => Promise<CallToolResult>;

/** Runs a call that may become a task. If it does, the request is answered with the task, and the run goes on. */
export function allowingTask(exchange: Exchange, call: ToolContext, run: Run): Promise<CallToolResult> {
  const { service, peer, request } = exchange;
  const { tasks } = service;
  if (!tasks || !declaredInRequest(request)?.extensions?.[TASKS_EXTENSION_ID]) return run(call, () => false);

  // The handler keeps one context, whose signal, progress and questions move from the request to the task.
  const controller = new AbortController();
  const abort = () => controller.abort();
  call.signal.addEventListener("abort", abort);
  if (call.signal.aborted) abort();
  let current = call;
  let starting: Promise<boolean> | undefined;

  return new Promise((answer, refuse) => {
    function moveTo(task: RunningTask): true {
      const cancel = () => task.end({ status: "cancelled" });
      call.signal.removeEventListener("abort", abort);
      task.signal.addEventListener("abort", abort);
      peer.revoked?.addEventListener("abort", cancel, { signal: task.signal });
      if (task.signal.aborted) abort();
      if (controller.signal.aborted) cancel();
      const asking = call.canConfirm ? askingBy((question) => task.show(question)) : {};
      current = createContext({ progress: (update) => task.progress(update), ...asking });
      running.then(
        (result) => task.end({ status: "completed", result }),
        (error) => {
          const { code, message, data } = publicError(exchange, error);
          task.end({ status: "failed", statusMessage: message, error: { code, message, data } });
        },
      );
      answer({ resultType: "task", ...task.record.task, content: [] });
      return true;
    }

    const context: ToolContext = {
      ...call,
      signal: controller.signal,
      progress: (update) => current.progress(update),
      confirm: (message) => current.confirm(message),
      ask: (question) => current.ask(question),
      becomeTask() {
        starting ??= tasks.start(call.caller).then(moveTo);
        return starting;
      },
    };
    const running = service.runs.track(run(context, () => current !== call));
    running.then(answer, refuse);
  });
}
