import type { Static, TSchema } from "@sinclair/typebox";
import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { validatorFor } from "./ajv.ts";
import { issuesFromAjv } from "./ajv-issues.ts";
import type { Issue } from "./issues.ts";
import type { JsonSchema } from "./json-schema.ts";
import { normalise } from "./normalise.ts";
import { repair } from "./repair.ts";
import { issuesFromStandard } from "./standard-issues.ts";

export type CheckResult<Value = unknown> = { ok: true; value: Value } | { ok: false; issues: Issue[] };

export interface Validator {
  jsonSchema: JsonSchema;
  validate(value: unknown): CheckResult | Promise<CheckResult>;
}

type Side = "input" | "output";
type StandardProps = StandardSchemaV1.Props & Partial<StandardJSONSchemaV1.Props>;

/** Compiles TypeBox or plain JSON Schema into the same repair and check that a call's arguments get. */
export function compileSchema<Schema extends object>(
  schema: Schema,
): (value: unknown) => CheckResult<Schema extends TSchema ? Static<Schema> : unknown> {
  if (standardPropsOf(schema))
    throw new Error("compileSchema takes TypeBox or JSON Schema, not a Standard Schema.");
  const { check, mend } = compileJsonSchema(normalise(schema));
  return (value) => check(mend(value)) as CheckResult<never>;
}

/** Compiles any kind of schema that a tool may have. Input is repaired, and output never is. */
export function compileValidator(schema: object, side: Side): Validator {
  const standard = standardPropsOf(schema);
  if (standard) return compileStandard(standard, side);
  const jsonSchema = normalise(schema);
  const { check, mend } = compileJsonSchema(jsonSchema);
  return { jsonSchema, validate: side === "input" ? (value) => check(mend(value)) : check };
}

function compileJsonSchema(schema: JsonSchema) {
  const validate = validatorFor(schema, schema.$defs);
  const fits = (value: unknown, part: JsonSchema) => validatorFor(part, schema.$defs)(value);
  return {
    mend: (value: unknown) => (validate(value) ? value : repair(value, schema, fits)),
    check: (value: unknown): CheckResult =>
      validate(value)
        ? { ok: true, value }
        : { ok: false, issues: issuesFromAjv(validate.errors ?? [], value) },
  };
}

/** The library has the last word, since its refinements and transforms have no JSON Schema. */
function compileStandard(standard: StandardProps, side: Side): Validator {
  if (!standard.jsonSchema) {
    throw new Error(`this ${standard.vendor} schema has no Standard JSON Schema. Convert it to JSON Schema`);
  }
  const jsonSchema = normalise(standard.jsonSchema[side]({ target: "draft-2020-12" }));
  const { check, mend } = compileJsonSchema(jsonSchema);

  async function validate(raw: unknown): Promise<CheckResult> {
    const value = side === "input" ? mend(raw) : raw;
    const result = await standard.validate(value);
    if (!result.issues) return { ok: true, value: result.value };
    const shape = check(value);
    return {
      ok: false,
      issues: issuesFromStandard(standard.vendor, result.issues, shape.ok ? [] : shape.issues),
    };
  }
  return { jsonSchema, validate };
}

function standardPropsOf(schema: object): StandardProps | undefined {
  return (schema as { "~standard"?: StandardProps })["~standard"];
}
