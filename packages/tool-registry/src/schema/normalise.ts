import { allParts, inlineRefs, rememberDefs } from "./inline-refs.ts";
import { branchesOf, isRecord, type JsonSchema, mapSubschemas, typesOf, withNote } from "./json-schema.ts";

const COMBINATORS = ["anyOf", "oneOf", "allOf", "not", "if", "$ref"];
const LABELS = ["description", "title", "examples", "deprecated", "advertiseNull"];

/** Rewrites a schema as plain draft 2020-12 that admits the same values, with one spelling for each idea. */
export function normalise(schema: object): JsonSchema {
  // Going through JSON drops the symbols of TypeBox.
  const plain = JSON.parse(JSON.stringify(schema, refuseRefinement));
  for (const part of allParts(schema as JsonSchema)) refuseNonSchemas(part);
  return rememberDefs(simplify(inlineRefs(plain)));
}

/** A field given as `"number"`, or as `Type.Number` with no call, would take any value. */
function refuseNonSchemas({ properties, items }: JsonSchema): void {
  if (!properties && !items) return;
  const isWrong = (child: unknown) => Boolean(child) && child !== true && !isRecord(child);
  const fix = 'must be a schema, such as { type: "string" } or Type.String()';
  for (const [name, field] of Object.entries(isRecord(properties) ? properties : {}))
    if (isWrong(field)) throw new Error(`the field "${name}" ${fix}`);
  if ([items].flat().some(isWrong)) throw new Error(`items ${fix}`);
}

/** A refinement of typebox 1 is a function, which JSON would drop without a word. */
function refuseRefinement(_key: string, value: unknown): unknown {
  if ("~refine" in Object(value))
    throw new Error("Refine cannot be enforced. Check that rule in the handler");
  return value;
}

function simplify(given: JsonSchema): JsonSchema {
  const { const: only, nullable, additionalItems, ...schema } = mapSubschemas(given, simplify);
  if (only !== undefined) schema.enum = [only];
  if (Array.isArray(schema.items))
    Object.assign(schema, { prefixItems: schema.items, items: additionalItems });
  return choicesAsEnum(nullBranchAsType(nullable === true && schema.type ? orNull(schema) : schema));
}

/** Folds a union of literals into one enum, and keeps their labels in words. */
export function choicesAsEnum(schema: JsonSchema): JsonSchema {
  const branches = branchesOf(schema)?.map((each) =>
    each.type === "null" ? { ...each, enum: [null] } : each,
  );
  if (!branches) return schema;
  const isChoice = (branch: JsonSchema) => branch.enum && hasOnly(branch, ["type", "enum", "default"]);
  const { anyOf, oneOf, ...own } = schema;
  if (!branches.every(isChoice) || own.enum || (anyOf && oneOf)) return schema;
  const choices = [...new Set(branches.flatMap((branch) => branch.enum))];
  const types = typesOf({ ...own, enum: choices });
  const labels = branches.flatMap(({ enum: values, title, description = title }) =>
    description ? `${values?.join(", ")}: ${`${description}`.replace(/\.?$/, ".")}` : [],
  );
  return labels.reduce(withNote, { ...own, type: types?.length === 1 ? types[0] : types, enum: choices });
}

function nullBranchAsType(schema: JsonSchema): JsonSchema {
  if (schema.anyOf?.length !== 2) return schema;
  const { anyOf, ...rest } = schema;
  if (!hasOnly(rest, ["default"])) return schema;
  const [other, second] = anyOf.filter((branch) => branch.type !== "null");
  if (!other?.type || second || COMBINATORS.some((keyword) => keyword in other)) return schema;
  return orNull({ ...other, ...rest });
}

function orNull(schema: JsonSchema): JsonSchema {
  const type = [...new Set([...(typesOf(schema) ?? []), "null"])];
  return { ...schema, type, ...(schema.enum && { enum: [...new Set([...schema.enum, null])] }) };
}

function hasOnly(schema: JsonSchema, keywords: string[]): boolean {
  return Object.keys(schema).every((keyword) => keywords.includes(keyword) || LABELS.includes(keyword));
}
