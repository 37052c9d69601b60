import { type Access, type Caller, mayUse } from "./access.ts";
import { createContext, type InvokeOptions } from "./context.ts";
import { assertUsableDefinition, assertUsableTimeout } from "./definition.ts";
import { assertFields } from "./fields.ts";
import { Listeners } from "./listeners.ts";
import { type Logger, stderrLogger } from "./logger.ts";
import { advertisedName } from "./names.ts";
import { failure, isToolError, type ToolOutcome } from "./outcome.ts";
import { relays } from "./relays.ts";
import { runTool, runToolWithin, type ToolCall } from "./run-tool.ts";
import type { ToolSource } from "./source.ts";
import type { Tool } from "./tool.ts";
import { schemasOf } from "./tool-schemas.ts";

/** Wraps the checks and the handler of every call. `next` never rejects. */
export type Middleware = (
  call: ToolCall,
  next: () => Promise<ToolOutcome>,
) => ToolOutcome | Promise<ToolOutcome>;

export interface ToolRegistryOptions {
  /** Gets unexpected errors. Defaults to stderr. */
  logger?: Logger;
  /** For tools that set none of their own. By default there is no limit. */
  timeoutMs?: number;
  /** Hears of calls to tools that are unknown or withheld, which middleware never sees. */
  onRefused?: (attempt: { name: string; caller?: Caller }) => unknown;
}

/** Holds tools, and is the one path by which they are called. */
export class ToolRegistry implements ToolSource {
  readonly #tools = new Map<string, Tool>();
  readonly #byAdvertisedName = new Map<string, Tool>();
  readonly #middleware: Middleware[] = [];
  readonly #listeners = new Listeners();
  readonly #logger: Logger;
  readonly #timeoutMs?: number;
  readonly #onRefused: ToolRegistryOptions["onRefused"];

  constructor(tools: Iterable<Tool> = [], options: ToolRegistryOptions = {}) {
    assertFields("ToolRegistry", options, { logger: "any", timeoutMs: "any", onRefused: "function" });
    const { logger = stderrLogger, timeoutMs } = options;
    assertUsableTimeout("ToolRegistry", timeoutMs);
    this.#logger = logger;
    this.#timeoutMs = timeoutMs;
    this.#onRefused = options.onRefused;
    for (const tool of tools) this.register(tool);
  }

  /** Adds a tool, or throws if its name or schemas are unusable. */
  register(tool: Tool): void {
    this.#assertRegistrable(tool);
    if (schemasOf(tool).input.jsonSchema.$defs) {
      const message = `The input of tool "${tool.name}" refers to itself. Clients are shown only its first level.`;
      this.#logger.warn({ tool: tool.name }, message);
    }
    this.#tools.set(tool.name, tool);
    this.#byAdvertisedName.set(advertisedName(tool), tool);
    this.#listeners.notify();
  }

  /** Removes a tool, and says whether there was one. */
  unregister(name: string): boolean {
    const tool = this.get(name);
    if (!tool) return false;
    this.#tools.delete(tool.name);
    this.#byAdvertisedName.delete(advertisedName(tool));
    this.#listeners.notify();
    return true;
  }

  get(name: string): Tool | undefined {
    return this.#tools.get(name) ?? this.#byAdvertisedName.get(name);
  }

  registered(): Tool[] {
    return [...this.#tools.values()];
  }

  list(access?: Access): Tool[] {
    return access ? this.registered().filter((tool) => mayUse(tool, access)) : this.registered();
  }

  subscribe(listener: () => void): () => void {
    return this.#listeners.add(listener);
  }

  /** Adds middleware. The first added is the outermost. */
  use(middleware: Middleware): this {
    this.#middleware.push(middleware);
    return this;
  }

  async invoke(name: string, args: unknown = {}, options: InvokeOptions = {}): Promise<ToolOutcome> {
    const tool = this.get(name);
    if (!tool || !mayUse(tool, options)) return this.#refuse(name, options.caller);
    return this.#dispatch({ tool, args, context: createContext(options) }, 0);
  }

  /** A tool that is withheld fails exactly as one that does not exist. */
  async #refuse(name: string, caller: Caller | undefined): Promise<ToolOutcome> {
    try {
      await this.#onRefused?.({ name, caller });
    } catch (err) {
      this.#logger.error({ err, caller: caller?.name }, "onRefused failed.");
    }
    return failure("unknown_tool", `Unknown tool: ${name}`);
  }

  async #dispatch(call: ToolCall, position: number): Promise<ToolOutcome> {
    try {
      if (relays.has(call.tool)) return await runTool(call);
      const middleware = this.#middleware[position];
      if (middleware) return await middleware(call, () => this.#dispatch(call, position + 1));
      const timeoutMs = call.tool.timeoutMs ?? this.#timeoutMs;
      return await (timeoutMs === undefined ? runTool(call) : runToolWithin(timeoutMs, call));
    } catch (error) {
      return this.#failed(call, error);
    }
  }

  #failed({ tool, context }: ToolCall, error: unknown): ToolOutcome {
    if (isToolError(error)) return { ok: false, error: error.toFailure() };
    const { signal, caller } = context;
    const wasAbort = error === signal.reason || (error instanceof Error && error.name === "AbortError");
    if (signal.aborted && wasAbort) return failure("cancelled", "The call was cancelled.");
    this.#logger.error({ err: error, tool: tool.name, caller: caller?.name }, `Tool "${tool.name}" failed.`);
    return failure("internal", "Internal error. The server's log has the details.");
  }

  #assertRegistrable(tool: Tool): void {
    assertUsableDefinition(tool);
    for (const name of [tool.name, advertisedName(tool)]) {
      const holder = this.get(name);
      if (holder) throw new Error(`The name "${name}" is already taken by tool "${holder.name}".`);
    }
  }
}
