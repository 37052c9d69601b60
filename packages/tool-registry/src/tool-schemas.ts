import { compileValidator, type Validator } from "./schema/compile.ts";
import { type JsonSchema, typesOf } from "./schema/json-schema.ts";
import { portableInput } from "./schema/portable.ts";
import type { Tool } from "./tool.ts";

const ANY_ARGUMENTS = { type: "object", additionalProperties: true };

interface ToolSchemas {
  input: Validator;
  output?: Validator;
  advertised: AdvertisedSchemas;
}

export interface AdvertisedSchemas {
  inputSchema: JsonSchema & { type: "object" };
  outputSchema?: JsonSchema & { type: "object" };
}

const compiled = new WeakMap<Tool, ToolSchemas>();

/** The tool's schemas in the form to show to clients. Calls are checked against the full ones. */
export function advertisedSchemas(tool: Tool): AdvertisedSchemas {
  return schemasOf(tool).advertised;
}

export function schemasOf(tool: Tool): ToolSchemas {
  const schemas = compiled.get(tool) ?? compile(tool);
  compiled.set(tool, schemas);
  return schemas;
}

function compile(tool: Tool): ToolSchemas {
  const input = compileSide(tool, "input", tool.inputJsonSchema ?? ANY_ARGUMENTS);
  const output = tool.outputJsonSchema && compileSide(tool, "output", tool.outputJsonSchema);
  const advertised: AdvertisedSchemas = { inputSchema: portableInput(input.jsonSchema) };
  // Clients check results against this one, so it cannot be simplified as the input is.
  if (output) advertised.outputSchema = { ...output.jsonSchema, type: "object" };
  return { input, output, advertised };
}

function compileSide(tool: Tool, side: "input" | "output", schema: object): Validator {
  try {
    if (isBareFields(schema)) throw new Error("wrap its fields in z.object() or Type.Object()");
    const validator = compileValidator(schema, side);
    if (typesOf(validator.jsonSchema)?.includes("object") === false)
      throw new Error("it must describe an object");
    return validator;
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : cause;
    throw new Error(`The ${side}JsonSchema of tool "${tool.name}" is unusable: ${reason}`, { cause });
  }
}

/** Other libraries take `{ title: z.string() }`. Read as JSON Schema, that would check nothing. */
function isBareFields(schema: { type?: unknown }): boolean {
  if ("~standard" in schema || isTypeBox(schema) || schema.type === "object") return false;
  return Object.values(schema).some((field) => "~standard" in Object(field) || isTypeBox(Object(field)));
}

function isTypeBox(schema: object): boolean {
  return Symbol.for("TypeBox.Kind") in schema;
}
