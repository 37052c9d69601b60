import { type Check, compile as generate, toRegExp } from "./ajv.ts";
import { allParts } from "./inline-refs.ts";
import { isRecord, type JsonSchema } from "./json-schema.ts";

const TYPES = ["string", "number", "integer", "boolean", "object", "array", "null"];

const anything = () => true;
const isString = (value: unknown) => typeof value === "string";
const isType = (value: unknown) => TYPES.includes(value as string);
const listOf = (isItem: (item: unknown) => boolean) => (value: unknown) =>
  Array.isArray(value) && value.length > 0 && value.every(isItem);
const each = (keywords: string, isSound: (value: unknown) => boolean) =>
  keywords.split(" ").map((keyword) => [keyword, isSound] as const);

/** The usual keywords, with the values that Ajv is sure to take. */
const SOUND = new Map([
  ...each("description title default examples deprecated advertiseNull advertiseSizes", anything),
  ...each("minimum maximum exclusiveMinimum exclusiveMaximum", Number.isFinite),
  ...each("minLength maxLength minItems maxItems", Number.isFinite),
  ...each("properties items propertyNames", isRecord),
  ...each("anyOf oneOf allOf", listOf(isRecord)),
  ...each("additionalProperties", (value) => value === false || isRecord(value)),
  ...each("type", (value) => isType(value) || listOf(isType)(value)),
  ...each("enum", listOf(anything)),
  ...each("required", listOf(isString)),
  ...each("format", isString),
  ...each("pattern", (value) => isString(value) && Boolean(toRegExp(value))),
  ...each("$defs", (value) => value === undefined),
]);

const isSureToCompile = (schema: JsonSchema) =>
  allParts(schema).every((part) => Object.keys(part).every((keyword) => SOUND.get(keyword)?.(part[keyword])));

/**
 * Compiling would be most of a server's start, so it waits for the first check. A schema that may be unusable is
 * compiled at once, and so still throws where the tool is defined.
 */
export function compile(schema: JsonSchema): Check {
  if (!isSureToCompile(schema)) return generate(schema);
  let compiled: Check | undefined;
  const check: Check = (value) => {
    compiled ??= generate(schema);
    const fits = compiled(value);
    check.errors = compiled.errors;
    return fits;
  };
  return check;
}
