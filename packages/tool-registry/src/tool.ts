import type { Static, TSchema } from "@sinclair/typebox";
import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { ToolContext } from "./context.ts";
import type { ToolResult } from "./outcome.ts";

export interface ToolCapabilities {
  writesFs?: boolean;
  network?: boolean;
  /** Needs a two-way stream, so request/response adapters leave it out. */
  duplex?: boolean;
}

export interface ToolAnnotations {
  title?: string;
  readOnly?: boolean;
  destructive?: boolean;
  idempotent?: boolean;
  openWorld?: boolean;
}

interface ToolProperties {
  name: string;
  description: string;
  /** TypeBox, plain JSON Schema or a Standard Schema. It types, validates and advertises the arguments. */
  inputJsonSchema?: object;
  /** Describes `data`. A result that does not fit is an internal error. */
  outputJsonSchema?: object;
  capabilities?: ToolCapabilities;
  /** An orchestrator lists an "on-demand" tool only while it is pinned. Defaults to "always". */
  visibility?: "always" | "on-demand";
  hints?: { mcp?: { mcpName?: string; annotations?: ToolAnnotations } };
  /** The caller needs all of these. */
  scopes?: readonly string[];
  /** The group by which clients can select this tool. */
  toolset?: string;
  timeoutMs?: number;
  /** Rewrites the raw arguments before they are repaired and checked. */
  prepare?(rawArgs: unknown): unknown;
}

export interface Tool<Args = unknown, Data = unknown> extends ToolProperties {
  handler(args: Args, context: ToolContext): ToolResult<Data> | Promise<ToolResult<Data>>;
}

/** The type of a value that has passed the schema. */
export type Checked<Schema> = Schema extends StandardSchemaV1
  ? StandardSchemaV1.InferOutput<Schema>
  : Schema extends TSchema
    ? Static<Schema>
    : Record<string, unknown>;

type Returned<Schema> = Schema extends StandardSchemaV1
  ? StandardSchemaV1.InferInput<Schema>
  : Schema extends TSchema
    ? Static<Schema>
    : unknown;

type Frozen<Value> = Value extends object ? { readonly [Key in keyof Value]: Frozen<Value[Key]> } : Value;

type Reply<Output> = ToolResult<Returned<Output> | Frozen<Returned<Output>>>;

/** Defines a tool, with its handler typed from its schemas. `const Result` keeps a returned literal narrow. */
export function defineTool<
  Input extends object = object,
  Output extends object = object,
  const Result extends Reply<Output> = Reply<Output>,
>(
  tool: ToolProperties & {
    inputJsonSchema?: Input;
    outputJsonSchema?: Output;
    handler(args: NoInfer<Checked<Input>>, context: ToolContext): Result | Promise<Result>;
  },
): Tool {
  return tool;
}
