import { type Access, type Caller, maySee, mayUse } from "./access.ts";
import type { InvokeOptions } from "./context.ts";
import { assertUsableDefinition, assertUsableTimeout } from "./definition.ts";
import { type CallRules, dispatch, type Middleware } from "./dispatch.ts";
import { assertFields, type Fields } from "./fields.ts";
import { Listeners } from "./listeners.ts";
import { type Logger, stderrLogger } from "./logger.ts";
import { advertisedName } from "./names.ts";
import { failure, isToolError, Misuse, ToolError, type ToolOutcome } from "./outcome.ts";
import type { ToolSource } from "./source.ts";
import type { ArgsOf, OutcomeOf, Tool } from "./tool.ts";
import { schemasOf } from "./tool-schemas.ts";

export interface ToolRegistryOptions {
  /** Gets unexpected errors. Defaults to stderr. */
  logger?: Logger;
  /** For tools that set none of their own. By default there is no limit. */
  timeoutMs?: number;
  /** Hears of calls to tools that are unknown or withheld, which middleware never sees. `args` are unchecked. */
  onRefused?: (attempt: { name: string; args: unknown; caller?: Caller }) => unknown;
  /** Whether arguments that fail their check are repaired, for tools that do not say. Defaults to true. */
  repair?: boolean;
  /** Gives the words that the caller may see for a thrown error. With none, it is logged and kept private. */
  mapError?: (error: unknown) => string | ToolError | undefined;
}

const OPTIONS: Fields<ToolRegistryOptions> = {
  logger: "any",
  timeoutMs: "any",
  onRefused: "function",
  repair: "boolean",
  mapError: "function",
};

/** Holds tools, and is the one path by which they are called. */
export class ToolRegistry<Known extends Tool = Tool> implements ToolSource {
  readonly #tools = new Map<string, Tool>();
  readonly #byAdvertisedName = new Map<string, Tool>();
  readonly #middleware: Middleware[] = [];
  readonly #listeners = new Listeners();
  readonly #logger: Logger;
  readonly #rules: CallRules;
  readonly #mapError: ToolRegistryOptions["mapError"];
  readonly #onRefused: ToolRegistryOptions["onRefused"];

  constructor(tools: Iterable<Known> = [], options: ToolRegistryOptions = {}) {
    assertFields("ToolRegistry", options, OPTIONS);
    const { logger = stderrLogger, timeoutMs, repair = true } = options;
    assertUsableTimeout("ToolRegistry", timeoutMs);
    this.#logger = logger;
    const explain = (error: unknown) => this.explain(error);
    this.#rules = { middleware: this.#middleware, logger, timeoutMs, repair, explain };
    this.#mapError = options.mapError;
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
    return access ? this.registered().filter((tool) => maySee(tool, access)) : this.registered();
  }

  subscribe(listener: () => void): () => void {
    return this.#listeners.add(listener);
  }

  /** Adds middleware. The first added is the outermost. */
  use(middleware: Middleware): this {
    this.#middleware.push(middleware);
    return this;
  }

  /** Calls a tool. For one that was given to the constructor, `args` and `data` have that tool's types. */
  async invoke<Name extends string, const Given = unknown>(
    name: Name,
    args?: Given & NoInfer<ArgsOf<Known, Name, Given>>,
    options: InvokeOptions = {},
  ): Promise<OutcomeOf<Known, Name>> {
    const tool = this.get(name);
    const isOffered = tool && mayUse(tool, options);
    const outcome = isOffered
      ? dispatch(this.#rules, tool, args === undefined ? {} : args, options)
      : this.#refuse(name, args, options.caller);
    return outcome as Promise<OutcomeOf<Known, Name>>;
  }

  explain(error: unknown): ToolError | undefined {
    if (isToolError(error)) return error;
    if (error instanceof Misuse) return undefined;
    try {
      const mapped = this.#mapError?.(error);
      if (isToolError(mapped)) return mapped;
      return typeof mapped === "string" && mapped !== "" ? new ToolError(mapped) : undefined;
    } catch (err) {
      this.#logger.error({ err }, "mapError failed.");
      return undefined;
    }
  }

  /** A tool that is withheld fails exactly as one that does not exist. */
  async #refuse(name: string, args: unknown, caller: Caller | undefined): Promise<ToolOutcome> {
    try {
      await this.#onRefused?.({ name, args, caller });
    } catch (err) {
      this.#logger.error({ err, caller: caller?.name }, "onRefused failed.");
    }
    return failure("unknown_tool", `Unknown tool: ${name}`);
  }

  #assertRegistrable(tool: Tool): void {
    assertUsableDefinition(tool);
    for (const name of [tool.name, advertisedName(tool)]) {
      const holder = this.get(name);
      if (holder) throw new Error(`The name "${name}" is already taken by tool "${holder.name}".`);
    }
  }
}
