import type { Static, TSchema } from "@sinclair/typebox";
import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { issuesFromAjv } from "./ajv-issues.ts";
import { dropUnusableDefaults, onlyDeclared, withDefaults } from "./declared.ts";
import type { Issue } from "./issues.ts";
import type { JsonSchema } from "./json-schema.ts";
import { normalise } from "./normalise.ts";
import { repair } from "./repair.ts";
import { issuesFromStandard } from "./standard-issues.ts";
import { validatorFor } from "./validators.ts";

export type CheckResult<Value = unknown> = { ok: true; value: Value } | { ok: false; issues: Issue[] };

export interface Validator {
  jsonSchema: JsonSchema;
  validate(value: unknown, options?: { repair?: boolean }): CheckResult | Promise<CheckResult>;
}

type Standard = StandardSchemaV1.Props & Partial<StandardJSONSchemaV1.Props>;
const target = "draft-2020-12";

/** Compiles TypeBox or plain JSON Schema into the same repair and check that a call's arguments get. */
export function compileSchema<Schema extends object>(schema: Schema) {
  if ("~standard" in schema)
    throw new Error("compileSchema takes TypeBox or JSON Schema, not a Standard Schema.");
  const { validate } = compileValidator(schema, "input");
  return (value: unknown) =>
    validate(value) as CheckResult<Schema extends TSchema ? Static<Schema> : unknown>;
}

/** Compiles any kind of schema. Input is repaired and gets its defaults, and output is cut to what is declared. */
export function compileValidator(schema: { "~standard"?: Standard }, side: "input" | "output"): Validator {
  const standard = schema["~standard"];
  if (standard && !standard.jsonSchema)
    throw new Error(`this ${standard.vendor} schema has no Standard JSON Schema. Convert it to JSON Schema`);
  const jsonSchema = normalise(standard?.jsonSchema?.[side]({ target }) ?? schema);
  const fits = validatorFor(jsonSchema);
  if (side === "input" && !standard) dropUnusableDefaults(jsonSchema);
  const issuesOf = (value: unknown) => (fits(value) ? [] : issuesFromAjv(fits.errors ?? [], value));
  const defaults = side === "input" ? defaultsOf(jsonSchema, standard) : {};
  const fill = (value: unknown, by?: JsonSchema) => (by ? withDefaults(value, [by]) : value);
  const finish = (value: unknown) =>
    side === "output" ? onlyDeclared(value, [jsonSchema]) : fill(value, defaults.after);

  /** The library has the last word, since its refinements and transforms have no JSON Schema. */
  async function checkWith(library: Standard, value: unknown): Promise<CheckResult> {
    const result = await library.validate(fill(value, defaults.before));
    if (!result.issues) return { ok: true, value: finish(result.value) };
    return { ok: false, issues: issuesFromStandard(library.vendor, result.issues, issuesOf(value)) };
  }

  function validate(
    raw: unknown,
    options = { repair: side === "input" },
  ): CheckResult | Promise<CheckResult> {
    const mended = options.repair && !fits(raw) ? repair(raw, [jsonSchema]) : raw;
    if (standard) return checkWith(standard, mended);
    const value = finish(mended);
    return fits(value) ? { ok: true, value } : { ok: false, issues: issuesOf(value) };
  }
  return { jsonSchema, validate };
}

/**
 * The defaults to fill in before and after a library's check. It applies its own, which it may compute. Zod tells
 * which it only describes, so those reach its transforms. Any other library's go into its output.
 */
function defaultsOf(input: JsonSchema, standard?: Standard): { before?: JsonSchema; after?: JsonSchema } {
  if (!JSON.stringify(input).includes('"default":')) return {};
  if (!standard?.jsonSchema) return { after: input };
  const { vendor, jsonSchema } = standard;
  if (vendor === "zod")
    return { before: normalise(jsonSchema.input({ target, libraryOptions: { override: dropOwnDefault } })) };
  try {
    return { after: normalise(jsonSchema.output({ target })) };
  } catch {
    // What a transform gives has no known shape to fill in.
    return {};
  }
}

interface ZodPart {
  zodSchema: { _zod: { def: { type: string } } };
  jsonSchema: JsonSchema;
}

function dropOwnDefault({ zodSchema, jsonSchema }: ZodPart): void {
  if (["default", "prefault", "catch"].includes(zodSchema._zod.def.type)) delete jsonSchema.default;
}
