import { isDeepStrictEqual } from "node:util";
import {
  asObject,
  branchesOf,
  isRecord,
  type JsonSchema,
  mapValues,
  type Subschema,
  typesOf,
} from "./json-schema.ts";

const DECIMAL = /^[+-]?\d+(\.\d+)?(e[+-]?\d+)?$/i;
// A limit on a request's nesting cannot see into its strings, so this one does.
const DEEPEST_JSON_IN_STRING = 64;

type Fits = (value: unknown, schema: JsonSchema) => boolean;

/** Undoes the ways in which models mangle arguments, where the schema leaves one reading. Never mutates. */
export function repair(value: unknown, subschema: Subschema | undefined, fits: Fits): unknown {
  const schema = asObject(subschema);
  let repaired = typeof value === "string" ? parseAs(value, typesOf(schema)) : value;
  if (schema.enum) repaired = closestChoice(repaired, schema.enum);

  if (Array.isArray(repaired)) {
    repaired = repaired.map((item, index) => repair(item, schema.prefixItems?.[index] ?? schema.items, fits));
  } else if (isRecord(repaired)) {
    repaired = mapValues(repaired, (field, key) => repair(field, schemaOfField(schema, key), fits));
  }

  for (const part of schema.allOf ?? []) repaired = repair(repaired, part, fits);
  const branches = branchesOf(schema);
  return branches ? onlyReading(repaired, branches, fits) : repaired;
}

function parseAs(text: string, types: string[] | undefined): unknown {
  if (!types || types.includes("string")) return text;
  const word = text.trim().toLowerCase();
  if (types.includes("boolean") && (word === "true" || word === "false")) return word === "true";
  if (types.includes("null") && word === "null") return null;
  if ((types.includes("number") || types.includes("integer")) && DECIMAL.test(word)) {
    // Past this size a number loses digits, and would name something else.
    return Math.abs(Number(word)) <= Number.MAX_SAFE_INTEGER ? Number(word) : text;
  }
  const isObject = types.includes("object") && word.startsWith("{");
  const isArray = types.includes("array") && word.startsWith("[");
  return isObject || isArray ? parseJson(text) : text;
}

function parseJson(text: string): unknown {
  try {
    const parsed = JSON.parse(text);
    return isDeeperThan(DEEPEST_JSON_IN_STRING, parsed) ? text : parsed;
  } catch {
    return text;
  }
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => isDeeperThan(levels - 1, child));
}

function closestChoice(value: unknown, choices: unknown[]): unknown {
  if (typeof value === "object" || choices.includes(value)) return value;
  const spelling = (choice: unknown) => String(choice).trim().toLowerCase();
  const typed = spelling(value);
  const matches = choices.filter((choice) => spelling(choice) === typed);
  return matches.length === 1 ? matches[0] : value;
}

function schemaOfField(schema: JsonSchema, key: string): Subschema | undefined {
  if (schema.properties && Object.hasOwn(schema.properties, key)) return schema.properties[key];
  const patterns = Object.entries(schema.patternProperties ?? {});
  return patterns.find(([pattern]) => new RegExp(pattern).test(key))?.[1] ?? schema.additionalProperties;
}

function onlyReading(value: unknown, branches: JsonSchema[], fits: Fits): unknown {
  if (branches.some((branch) => fits(value, branch))) return value;
  const readings = branches.flatMap((branch) => {
    const reading = repair(value, branch, fits);
    return fits(reading, branch) ? [reading] : [];
  });
  const [first] = readings;
  return readings.length > 0 && readings.every((reading) => isDeepStrictEqual(reading, first))
    ? first
    : value;
}
