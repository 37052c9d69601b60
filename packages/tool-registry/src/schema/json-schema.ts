/** The keywords that this package reads, once normalised. Any others pass through to the validator. */
export interface JsonSchema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  properties?: Record<string, JsonSchema>;
  patternProperties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema | false;
  propertyNames?: JsonSchema;
  required?: string[];
  items?: JsonSchema | false;
  prefixItems?: JsonSchema[];
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  allOf?: JsonSchema[];
  if?: JsonSchema;
  then?: JsonSchema;
  else?: JsonSchema;
  $ref?: string;
  $defs?: Record<string, JsonSchema>;
  [keyword: string]: unknown;
}

const HOLD_SCHEMAS_BY_NAME = new Set(["properties", "patternProperties", "dependentSchemas", "$defs"]);
const HOLD_SCHEMAS = new Set([
  ...["items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"],
  ...["additionalProperties", "unevaluatedProperties", "propertyNames"],
  ...["anyOf", "oneOf", "allOf", "not", "if", "then", "else"],
]);

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function mapValues<From, To>(record: Record<string, From>, change: (value: From, key: string) => To) {
  // A copy has a field named __proto__ as its own, so assigning to it sets no prototype.
  const changed: Record<string, From | To> = { ...record };
  for (const key of Object.keys(record)) changed[key] = change(record[key] as From, key);
  return changed as Record<string, To>;
}

export function keepFields<Value>(
  record: Record<string, Value>,
  keep: (key: string, value: Value) => unknown,
) {
  return Object.fromEntries(Object.entries(record).filter(([key, value]) => keep(key, value)));
}

/** Copies a schema, changing each schema directly inside it. Data, such as a default, is left alone. */
export function mapSubschemas(schema: JsonSchema, change: (child: JsonSchema) => JsonSchema): JsonSchema {
  const visit = (child: unknown) => (isRecord(child) ? change(child) : child ? {} : { not: {} });
  return mapValues(schema, (value, keyword) => {
    if (HOLD_SCHEMAS_BY_NAME.has(keyword) && isRecord(value)) return mapValues(value, visit);
    // Only "no others" stays a boolean, which validators and clients know best.
    if (!HOLD_SCHEMAS.has(keyword) || (!value && /^(items|additional|unevaluated)/.test(keyword)))
      return value;
    return Array.isArray(value) ? value.map(visit) : visit(value);
  });
}

/** The schemas directly inside a schema. */
export function subschemasOf(schema: JsonSchema): JsonSchema[] {
  const children: unknown[] = [];
  for (const keyword of Object.keys(schema)) {
    const value = schema[keyword];
    if (HOLD_SCHEMAS.has(keyword)) children.push(value);
    else if (HOLD_SCHEMAS_BY_NAME.has(keyword) && isRecord(value)) children.push(Object.values(value));
  }
  return children.length === 0 ? [] : children.flat().filter(isRecord);
}

export function branchesOf(schema: JsonSchema): JsonSchema[] | undefined {
  return schema.anyOf ?? schema.oneOf;
}

/** The JSON types that the schema admits, or undefined if it does not say. */
export function typesOf(schema: JsonSchema): string[] | undefined {
  if (schema.type) return Array.isArray(schema.type) ? [...schema.type] : [schema.type];
  const types = schema.enum?.map(typeOfValue) ?? branchesOf(schema)?.flatMap(typesOf);
  return types?.every((type) => type !== undefined) ? [...new Set(types)] : undefined;
}

function typeOfValue(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return Number.isInteger(value) ? "integer" : typeof value;
}

/** Adds a sentence to the description, for a rule that cannot be advertised as a keyword. */
export function withNote(schema: JsonSchema, note: string): JsonSchema {
  return { ...schema, description: schema.description ? `${schema.description} ${note}` : note };
}
