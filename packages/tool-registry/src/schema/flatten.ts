import { isDeepStrictEqual } from "node:util";
import { branchesOf, type JsonSchema, withNote } from "./json-schema.ts";
import { choicesAsEnum } from "./normalise.ts";
import { describeWanted } from "./wording.ts";

/** Folds `allOf`, and the fields of `then` and `else`, into the schema that holds it. */
export function mergeParts(schema: JsonSchema): JsonSchema {
  if (!schema.allOf && !schema.then && !schema.else) return schema;
  const { allOf = [], then: met, else: unmet, ...own } = schema;
  const cases = [met ?? [], unmet ?? []].flat().map(mergeParts).map(mergeBranches);
  const added = Object.entries(mergeFields(cases, unite)).filter(([name]) => !own.properties?.[name]);
  if (added.length > 0) own.properties = { ...own.properties, ...Object.fromEntries(added) };
  return allOf.map(mergeParts).reduce(intersectParts, own);
}

/** A schema has room for one union, so two unions of objects are each folded first. */
function intersectParts(first: JsonSchema, second: JsonSchema): JsonSchema {
  const hasFields = (branch: JsonSchema) => mergeParts(branch).properties;
  if (![first, second].every((part) => branchesOf(part)?.some(hasFields))) return intersect(first, second);
  const { description, ...folded } = mergeBranches(second);
  const merged = intersect(mergeBranches(first), folded);
  return description ? withNote(merged, description) : merged;
}

function intersect(first: JsonSchema, second: JsonSchema): JsonSchema {
  const merged = { ...second, ...first };
  if (first.required && second.required)
    merged.required = [...new Set([...first.required, ...second.required])];
  if (first.properties && second.properties)
    merged.properties = mergeFields([first, second], (variants) => ({ allOf: variants }));
  return merged;
}

/** Folds a union of objects into one object with all their fields, and says the choice in words. */
export function mergeBranches(schema: JsonSchema): JsonSchema {
  const branches = branchesOf(schema)?.map(mergeParts).map(mergeBranches);
  if (!branches) return schema;
  const { anyOf, oneOf, ...own } = schema;
  const isAlwaysRequired = (name: string) => branches.every((branch) => branch.required?.includes(name));
  const required = branches[0]?.required?.filter(isAlwaysRequired) ?? [];
  const merged = intersect(own, { properties: mergeFields(branches, unite), required });
  const hasChoice = branches.every((branch) => branch.required?.length);
  return hasChoice ? withNote(merged, `Give ${describeWanted({ anyOf: branches })}.`) : merged;
}

/** A description that the variants share is said once. */
function unite(variants: JsonSchema[]): JsonSchema {
  const [description, another] = new Set(variants.flatMap((variant) => variant.description ?? []));
  if (another || !description) return choicesAsEnum({ anyOf: variants });
  return choicesAsEnum({ description, anyOf: variants.map(({ description: _, ...rules }) => rules) });
}

function mergeFields(objects: JsonSchema[], merge: (variants: JsonSchema[]) => JsonSchema) {
  const byName = new Map<string, JsonSchema[]>();
  for (const [name, field] of objects.flatMap((object) => Object.entries(object.properties ?? {}))) {
    const variants = byName.get(name) ?? [];
    if (!variants.some((variant) => isDeepStrictEqual(variant, field)))
      byName.set(name, [...variants, field]);
  }
  return Object.fromEntries(
    [...byName].map(([name, all]) => [name, (all.length === 1 && all[0]) || merge(all)]),
  );
}
