import { inlineRefs } from "./inline-refs.ts";
import { asObject, type JsonSchema, mapSubschemas, typesOf } from "./json-schema.ts";

const COMBINATORS = ["anyOf", "oneOf", "allOf", "not", "if", "$ref"];
const ANNOTATIONS = ["description", "title", "default", "examples", "deprecated"];

/** Rewrites a schema as plain draft 2020-12 that admits the same values, with one spelling for each idea. */
export function normalise(schema: object): JsonSchema {
  // Going through JSON drops the symbols of TypeBox.
  return simplify(inlineRefs(JSON.parse(JSON.stringify(schema, refuseRefinement))));
}

/** A refinement of typebox 1 is a function, which JSON would drop without a word. */
function refuseRefinement(_key: string, value: unknown): unknown {
  if ("~refine" in Object(value))
    throw new Error("Refine cannot be enforced. Check that rule in the handler");
  return value;
}

function simplify(schema: JsonSchema): JsonSchema {
  const steps = [modernTuple, constAsEnum, nullableAsType, literalsAsEnum, nullBranchAsType];
  return steps.reduce((result, step) => step(result), mapSubschemas(schema, simplify));
}

function modernTuple(schema: JsonSchema): JsonSchema {
  const { items, additionalItems, ...rest } = schema;
  if (!Array.isArray(items)) return schema;
  return {
    ...rest,
    prefixItems: items,
    ...(additionalItems !== undefined && { items: additionalItems as JsonSchema }),
  };
}

function constAsEnum(schema: JsonSchema): JsonSchema {
  const { const: value, ...rest } = schema;
  return value === undefined || schema.enum ? schema : { ...rest, enum: [value] };
}

function nullableAsType(schema: JsonSchema): JsonSchema {
  const { nullable, ...rest } = schema;
  return nullable === true && rest.type ? orNull(rest) : rest;
}

function literalsAsEnum(schema: JsonSchema): JsonSchema {
  const { anyOf, ...rest } = schema;
  const literals = anyOf?.map(asObject).map(literalsOf);
  if (!literals?.every((values) => values !== undefined) || !hasOnly(rest, ANNOTATIONS)) return schema;
  const choices = [...new Set(literals.flat())];
  const types = typesOf({ enum: choices });
  return { ...rest, type: types?.length === 1 ? types[0] : types, enum: choices };
}

function literalsOf(branch: JsonSchema): unknown[] | undefined {
  if (!hasOnly(branch, ["type", "enum"])) return undefined;
  return branch.type === "null" ? [null] : branch.enum;
}

function nullBranchAsType(schema: JsonSchema): JsonSchema {
  const { anyOf, ...rest } = schema;
  if (anyOf?.length !== 2 || !hasOnly(rest, ANNOTATIONS)) return schema;
  const [other, second] = anyOf.map(asObject).filter((branch) => branch.type !== "null");
  if (!other?.type || second || COMBINATORS.some((keyword) => keyword in other)) return schema;
  return orNull({ ...other, ...rest });
}

function orNull(schema: JsonSchema): JsonSchema {
  const type = [...new Set([...(typesOf(schema) ?? []), "null"])];
  return { ...schema, type, ...(schema.enum && { enum: [...new Set([...schema.enum, null])] }) };
}

function hasOnly(schema: JsonSchema, keywords: string[]): boolean {
  return Object.keys(schema).every((keyword) => keywords.includes(keyword));
}
