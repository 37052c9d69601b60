import type { ToolContext } from "./context.ts";
import { ToolError, type ToolOutcome, type ToolResult } from "./outcome.ts";
import { describeIssues } from "./schema/issues.ts";
import type { Tool } from "./tool.ts";
import { schemasOf } from "./tool-schemas.ts";

/** One call, as middleware sees it. `args` are as the caller sent them. */
export interface ToolCall {
  tool: Tool;
  args: unknown;
  context: ToolContext;
}

/** Checks the arguments, runs the handler and checks its result. Throws if any of them fails. */
export async function runTool({ tool, args, context }: ToolCall): Promise<ToolOutcome> {
  const { input, output } = schemasOf(tool);
  const checked = await input.validate(tool.prepare ? await tool.prepare(args) : args);
  if (!checked.ok) {
    const { issues } = checked;
    throw new ToolError(`Invalid arguments: ${describeIssues(issues)}`, {
      code: "invalid_arguments",
      issues,
    });
  }

  context.signal.throwIfAborted();
  const { data, display } = assertResult(await tool.handler(checked.value, context));
  if (!output) return { ok: true, data, display };

  const result = await output.validate(data);
  if (!result.ok)
    throw new Error(`The result does not fit outputJsonSchema: ${describeIssues(result.issues)}`);
  return { ok: true, data: result.value, display };
}

/** Gives up on the call after `timeoutMs`, and tells the handler to stop through its signal. */
export function runToolWithin(timeoutMs: number, call: ToolCall): Promise<ToolOutcome> {
  const { signal } = call.context;
  const controller = new AbortController();
  const cancel = () => controller.abort(signal.reason);
  if (signal.aborted) cancel();
  signal.addEventListener("abort", cancel);

  let timer: NodeJS.Timeout;
  const timeout = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => {
      const error = new ToolError(`Timed out after ${timeoutMs} ms.`, { code: "timeout" });
      reject(error);
      controller.abort(error);
    }, timeoutMs);
  });
  const running = runTool({ ...call, context: { ...call.context, signal: controller.signal } });
  return Promise.race([running, timeout]).finally(() => {
    clearTimeout(timer);
    signal.removeEventListener("abort", cancel);
  });
}

/** Anything beside `data` and `display`, such as `isError`, would vanish and leave a success. */
function assertResult(result: ToolResult = {}): ToolResult {
  if (result instanceof Error) throw result;
  const isPlain = Object.prototype.toString.call(result) === "[object Object]";
  const stray = isPlain ? Object.keys(result).find((key) => key !== "data" && key !== "display") : undefined;
  if (isPlain && stray === undefined) return result;
  const found = stray === undefined ? "" : `, and no "${stray}"`;
  throw new TypeError(
    `A handler must return { data }, { display } or both${found}. To fail, throw a ToolError.`,
  );
}
