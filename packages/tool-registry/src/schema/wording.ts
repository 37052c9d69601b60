import type { ErrorObject } from "ajv";
import { branchesOf, type JsonSchema, typesOf } from "./json-schema.ts";

const LONGEST_READABLE_PATTERN = 60;

const TYPE_NAMES: Record<string, string> = {
  string: "a string",
  number: "a number",
  integer: "an integer",
  boolean: "true or false",
  object: "an object",
  array: "an array",
  null: "null",
};

/** Says what a schema wants, such as `an integer` or `one of "a", "b"`. */
export function describeWanted(schema: JsonSchema): string {
  if (schema.enum) {
    const choices = schema.enum.map((choice) => JSON.stringify(choice));
    return choices.length === 1 ? `${choices}` : `one of ${choices.join(", ")}`;
  }
  const branches = branchesOf(schema)?.map((branch) => describeBranch({ type: schema.type, ...branch }));
  const options = branches ?? typesOf(schema)?.map((type) => TYPE_NAMES[type]) ?? ["a value"];
  return [...new Set(options)].join(" or ");
}

function describeBranch(branch: JsonSchema): string {
  if (typeof branch.format === "string") return `a valid ${branch.format}`;
  if (branch.pattern) return `a string that matches ${branch.pattern}`;
  if (!branch.required?.length) return describeWanted(branch);
  const fields = branch.required.map((name) => {
    const field = branch.properties?.[name];
    return typeof field === "object" && field.enum?.length === 1 ? `${name}: ${describeWanted(field)}` : name;
  });
  return `{ ${fields.join(", ")} }`;
}

/** Words a broken rule. It never repeats the value, which may be a secret. */
export function describeRule({ keyword, params, parentSchema = {}, message }: ErrorObject): string {
  const counted = (noun: string) => `${params.limit} ${noun}${params.limit === 1 ? "" : "s"}`;
  switch (keyword) {
    case "type":
    case "enum":
    case "anyOf":
      return `must be ${describeWanted(parentSchema)}`;
    case "oneOf":
      return `must be ${describeWanted(parentSchema)}${params.passingSchemas ? ", and only one of them" : ""}`;
    case "minimum":
      return `must be at least ${params.limit}`;
    case "maximum":
      return `must be at most ${params.limit}`;
    case "exclusiveMinimum":
      return `must be more than ${params.limit}`;
    case "exclusiveMaximum":
      return `must be less than ${params.limit}`;
    case "multipleOf":
      return `must be a multiple of ${parentSchema.multipleOf}`;
    case "minLength":
      return `must have at least ${counted("character")}`;
    case "maxLength":
      return `must have at most ${counted("character")}`;
    case "minItems":
      return `must have at least ${counted("item")}`;
    case "maxItems":
      return `must have at most ${counted("item")}`;
    case "format":
      return describeFormat(params.format);
    case "pattern":
      if (spellsOutFormat(parentSchema)) return describeFormat(parentSchema.format);
      return `must match the pattern ${params.pattern}`;
    default:
      return message?.replace("NOT", "not") ?? "is invalid";
  }
}

/** Zod gives each format a long pattern too, which tells a reader less than the format's name. */
export function spellsOutFormat({ format, pattern }: JsonSchema): boolean {
  return format !== undefined && typeof pattern === "string" && pattern.length > LONGEST_READABLE_PATTERN;
}

function describeFormat(format: string): string {
  return `must be a valid ${format}${format === "date-time" ? ", such as 2026-01-31T09:30:00Z" : ""}`;
}
