import { isDeepStrictEqual } from "node:util";
import { asObject, branchesOf, isRecord, type JsonSchema, type Subschema } from "./json-schema.ts";
import { describeWanted } from "./wording.ts";

/** Folds `allOf`, and the fields of `then` and `else`, into the schema that holds it. */
export function mergeParts(schema: JsonSchema): JsonSchema {
  const { allOf = [], ...own } = schema;
  return allOf.map(asObject).map(mergeParts).reduce(intersectParts, withConditionalFields(own));
}

function withConditionalFields(schema: JsonSchema): JsonSchema {
  const { then: met, else: unmet, ...own } = schema;
  const cases = [met, unmet].filter(isRecord).map(mergeParts).map(mergeBranches);
  const added = Object.entries(mergeFields(cases, unite)).filter(([name]) => !own.properties?.[name]);
  return added.length > 0 ? { ...own, properties: { ...own.properties, ...Object.fromEntries(added) } } : own;
}

/** A schema has room for one union, so two unions of objects are each folded first. */
function intersectParts(first: JsonSchema, second: JsonSchema): JsonSchema {
  const hasFields = (branch: JsonSchema) => mergeParts(branch).properties;
  if (![first, second].every((part) => branchesOf(part)?.some(hasFields))) return intersect(first, second);
  const folded = mergeBranches(second);
  const merged = intersect(mergeBranches(first), { ...folded, description: undefined });
  return folded.description ? withNote(merged, folded.description) : merged;
}

function intersect(first: JsonSchema, second: JsonSchema): JsonSchema {
  const merged = { ...second, ...first };
  if (first.required && second.required)
    merged.required = [...new Set([...first.required, ...second.required])];
  if (first.properties && second.properties) {
    merged.properties = mergeFields([first, second], (variants) => ({ allOf: variants }));
  }
  return merged;
}

/** Folds a union of objects into one object with all their fields, and says the choice in words. */
export function mergeBranches(schema: JsonSchema): JsonSchema {
  const branches = branchesOf(schema)?.map(mergeParts).map(mergeBranches);
  if (!branches) return schema;
  const { anyOf, oneOf, ...own } = schema;
  const isAlwaysRequired = (name: string) => branches.every((branch) => branch.required?.includes(name));
  const merged = intersect(own, {
    properties: mergeFields(branches, unite),
    required: branches[0]?.required?.filter(isAlwaysRequired) ?? [],
  });
  const hasChoice = branches.every((branch) => branch.required?.length);
  return hasChoice ? withNote(merged, `Give ${describeWanted({ anyOf: branches })}.`) : merged;
}

/** Folds a union of labelled literals into one enum, and keeps the labels in words. */
export function mergeChoices(schema: JsonSchema): JsonSchema {
  const branches = branchesOf(schema);
  if (!branches?.every((branch) => branch.enum)) return schema;
  const { anyOf, oneOf, ...own } = schema;
  const labels = branches.flatMap((branch) => {
    const label = branch.description ?? branch.title;
    return label ? `${branch.enum?.join(", ")}: ${`${label}`.replace(/\.?$/, ".")}` : [];
  });
  return labels.reduce(withNote, { ...own, enum: choicesOf(branches) });
}

function choicesOf(variants: JsonSchema[]): unknown[] {
  return [...new Set(variants.flatMap((variant) => variant.enum))];
}

function unite(variants: JsonSchema[]): JsonSchema {
  if (!variants.every((variant) => variant.enum)) return { anyOf: variants };
  const [description, another] = new Set(variants.flatMap((variant) => variant.description ?? []));
  if (another) return mergeChoices({ anyOf: variants });
  return {
    ...(description && { description }),
    enum: choicesOf(variants),
  };
}

function mergeFields(
  objects: JsonSchema[],
  merge: (variants: JsonSchema[]) => JsonSchema,
): Record<string, Subschema> {
  const variantsByName = new Map<string, JsonSchema[]>();
  for (const [name, field] of objects.flatMap((object) => Object.entries(object.properties ?? {}))) {
    const variants = variantsByName.get(name) ?? [];
    if (!variants.some((variant) => isDeepStrictEqual(variant, field))) variants.push(asObject(field));
    variantsByName.set(name, variants);
  }
  const fields = [...variantsByName].map(([name, all]) => [name, all.length === 1 ? all[0] : merge(all)]);
  return Object.fromEntries(fields);
}

/** Adds a sentence to the description, for a rule that cannot be advertised as a keyword. */
export function withNote(schema: JsonSchema, note: string): JsonSchema {
  return { ...schema, description: schema.description ? `${schema.description} ${note}` : note };
}
