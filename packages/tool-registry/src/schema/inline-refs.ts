import { isRecord, type JsonSchema, mapSubschemas, subschemasOf } from "./json-schema.ts";

const defsByPart = new WeakMap<JsonSchema, JsonSchema["$defs"]>();

/** The cycles of the schema that a part belongs to, so that the part can be used alone. */
export const defsOf = (part: JsonSchema) => defsByPart.get(part);

export function rememberDefs(root: JsonSchema): JsonSchema {
  if (root.$defs) for (const part of allParts(root)) defsByPart.set(part, root.$defs);
  return root;
}

/** Replaces each `$ref` with its target. Only a reference that closes a cycle stays, pointing into `$defs`. */
export function inlineRefs(root: JsonSchema): JsonSchema {
  let named: JsonSchema[] | undefined;
  const cycles: JsonSchema[] = [];

  function inline(schema: JsonSchema, enclosing: JsonSchema[]): JsonSchema {
    const { $ref, $id, $schema, $anchor, $defs, definitions, ...keywords } = schema;
    const path = [...enclosing, schema];
    const own = mapSubschemas(keywords, (child) => inline(child, path));
    if (typeof $ref !== "string") return own;

    named ??= allParts(root).filter((part) => part.$id || part.$anchor);
    const isNamed = (part: JsonSchema) => part.$id === $ref || `#${part.$anchor}` === $ref;
    const target = named.findLast(isNamed) ?? followPointer(root, $ref);
    if (!path.includes(target)) return combine(inline(target, path), own);
    if (!cycles.includes(target)) cycles.push(target);
    return {
      type: target.type,
      nullable: target.nullable,
      ...own,
      $ref: `#/$defs/cycle${cycles.indexOf(target)}`,
    };
  }

  const inlined = inline(root, []);
  // Inlining one cycle can find another, which this loop then reaches too.
  for (const [index, target] of cycles.entries())
    inlined.$defs = { ...inlined.$defs, [`cycle${index}`]: inline(target, []) };
  return inlined;
}

/** The keywords beside a `$ref` add to those of its target, and never replace one of its rules. */
function combine(target: JsonSchema, own: JsonSchema): JsonSchema {
  const { description, title, default: fallback, ...rules } = own;
  if (Object.keys(rules).length === 0) return { ...target, ...own };
  return { ...own, allOf: [target, ...(own.allOf ?? [])] };
}

export function allParts(schema: JsonSchema, found: JsonSchema[] = []): JsonSchema[] {
  found.push(schema);
  for (const child of subschemasOf(schema)) allParts(child, found);
  return found;
}

function followPointer(root: JsonSchema, ref: string): JsonSchema {
  const [start, ...steps] = ref.split("/");
  let target: unknown = start === "#" ? root : undefined;
  for (const step of steps) target = Object(target)[unescapePointer(decodeURIComponent(step))];
  if (!isRecord(target)) throw new Error(`$ref "${ref}" points to nothing inside the schema`);
  return target;
}

export function unescapePointer(step: string): string {
  return step.replaceAll("~1", "/").replaceAll("~0", "~");
}
