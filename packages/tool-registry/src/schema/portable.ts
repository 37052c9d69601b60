import { mergeBranches, mergeParts } from "./flatten.ts";
import { HEADER_KEYWORD } from "./header-names.ts";
import { branchesOf, type JsonSchema, keepFields, mapValues, typesOf, withNote } from "./json-schema.ts";
import { spellsOutFormat } from "./wording.ts";

/** The plain keywords that Anthropic, OpenAI and Gemini all accept, by the type that they belong to. */
const KEYWORDS: Record<string, string[]> = {
  any: ["title", "description", "default", HEADER_KEYWORD],
  string: ["minLength", "maxLength", "pattern"],
  number: ["minimum", "maximum"],
  integer: ["minimum", "maximum"],
  array: ["minItems", "maxItems"],
};

/** Rules that some providers refuse as keywords, and so are said in the description. */
const NOTES: Record<string, string> = {
  exclusiveMinimum: "More than",
  exclusiveMaximum: "Less than",
  multipleOf: "A multiple of",
  format: "Format:",
};

// An empty `items` can be dropped on its way to a provider that insists on one.
const ANY_ITEM = portable({ type: ["string", "number", "boolean", "object"] });

/** Rewrites a normalised input schema as one flat object in the subset that every major provider takes. */
export function portableInput(schema: JsonSchema): JsonSchema & { type: "object" } {
  const shown = portableAs("object", mergeParts(schema));
  return { ...(schema.advertiseSizes === false ? withoutSizes(shown) : shown), type: "object" };
}

function withoutSizes(schema: JsonSchema): JsonSchema {
  const { properties, items, anyOf, additionalProperties: others } = schema;
  return {
    ...keepFields(schema, (keyword) => !/^(min|max)(Length|Items)$/.test(keyword)),
    ...(properties && { properties: mapValues(properties, withoutSizes) }),
    ...(items && { items: withoutSizes(items) }),
    ...(anyOf && { anyOf: anyOf.map(withoutSizes) }),
    ...(typeof others === "object" && { additionalProperties: withoutSizes(others) }),
  };
}

/** Gemini takes one type to a schema. */
function portable(given: JsonSchema, hidesNull = given.advertiseNull === false): JsonSchema {
  const merged = mergeParts(given);
  const schema = merged.$ref ? withNote(merged, "Nests: the same shape as the value that holds it.") : merged;
  const isShown = (type: unknown) => type !== "null" || !hidesNull;
  const branches = schema.type || schema.properties ? undefined : branchesOf(schema);
  const implied = schema.properties ? ["object"] : schema.items ? ["array"] : [];
  const types = (typesOf(schema) ?? implied).filter(isShown);
  if (!branches && types.length === 1) return portableAs(`${types}`, schema);

  const { title, description, default: fallback, ...rules } = schema;
  const cases = branches?.filter(({ type }) => isShown(type)) ?? types.map((type) => ({ ...rules, type }));
  const options = cases.map((each) => portable(each, hidesNull));
  const distinct = [...new Map(options.map((option) => [JSON.stringify(option), option])).values()];
  return { ...(distinct.length > 1 ? { anyOf: distinct } : distinct[0]), ...pick(schema, "any") };
}

function portableAs(type: string, given: JsonSchema): JsonSchema {
  if (type === "null") return { type };
  const schema = type === "object" ? mergeBranches(given) : given;
  const result = pick(schema, type, pick(schema, "any", { type }));
  if (type === "object") return Object.assign(result, portableFields(schema));
  if (type === "array") {
    const items = [schema.prefixItems ?? [], schema.items || []].flat();
    return Object.assign(result, { items: typed(portable({ anyOf: items })) ?? ANY_ITEM });
  }
  const valueType = type === "integer" ? "number" : type;
  const choices = schema.enum?.filter((choice) => typeof choice === valueType);
  if (choices && type === "string") return Object.assign(result, { enum: choices });
  if (choices) return withNote(result, `One of: ${choices.join(", ")}.`);
  const rules = Object.keys(NOTES).filter((rule) => rule in schema);
  return rules.map((rule) => `${NOTES[rule]} ${schema[rule]}.`).reduce(withNote, result);
}

function portableFields(schema: JsonSchema): JsonSchema {
  const rest = Object.values(schema.patternProperties ?? {})[0] ?? schema.additionalProperties;
  // A record whose keys are an enum has those for its fields.
  const keys = schema.propertyNames?.enum?.map((name) => [name, rest || {}]);
  const fields: Record<string, JsonSchema> = { ...Object.fromEntries(keys ?? []), ...schema.properties };
  const required = schema.required?.filter((name) => Object.hasOwn(fields, name));
  const others = keys ? false : rest && (typed(portable(rest)) ?? true);
  return {
    properties: mapValues(fields, (field) => portable(field)),
    ...(required?.length && { required }),
    ...(others !== undefined && { additionalProperties: others as JsonSchema }),
  };
}

function typed(schema: JsonSchema): JsonSchema | undefined {
  return schema.type || schema.anyOf ? schema : undefined;
}

/** Adds the schema's keywords for a type to `shown`. */
function pick(schema: JsonSchema, type: string, shown: JsonSchema = {}): JsonSchema {
  for (const keyword of Object.keys(schema)) {
    if (KEYWORDS[type]?.includes(keyword) && !isNoise(schema, keyword)) shown[keyword] = schema[keyword];
  }
  return shown;
}

/** Zod adds such limits and patterns to every integer and format. They cost tokens and tell a model nothing. */
function isNoise(schema: JsonSchema, keyword: string): boolean {
  const value = schema[keyword];
  if (value === null) return true;
  if (keyword === "pattern") return spellsOutFormat(schema);
  return typeof value === "number" && Math.abs(value) === Number.MAX_SAFE_INTEGER;
}
