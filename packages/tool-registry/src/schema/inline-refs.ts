import { isRecord, type JsonSchema, mapSubschemas } from "./json-schema.ts";

/** Replaces each `$ref` with its target. Only a reference that closes a cycle stays, pointing into `$defs`. */
export function inlineRefs(root: JsonSchema): JsonSchema {
  const byId = collectIds(root, new Map());
  const cycles: JsonSchema[] = [];

  function inline(schema: JsonSchema, enclosing: JsonSchema[]): JsonSchema {
    const { $ref, $id, $schema, $anchor, $defs, definitions, ...keywords } = schema;
    const path = [...enclosing, schema];
    const own = mapSubschemas(keywords, (child) => inline(child, path));
    if (typeof $ref !== "string") return own;

    const target = byId.get($ref) ?? followPointer(root, $ref);
    if (!path.includes(target)) return combine(inline(target, path), own);
    if (!cycles.includes(target)) cycles.push(target);
    return { ...own, $ref: `#/$defs/cycle${cycles.indexOf(target)}` };
  }

  const inlined = inline(root, []);
  // Inlining one cycle can find another, which this loop then reaches too.
  for (const [index, target] of cycles.entries()) {
    inlined.$defs = { ...inlined.$defs, [`cycle${index}`]: inline(target, []) };
  }
  return inlined;
}

/** The keywords beside a `$ref` add to those of its target, and never replace one of its rules. */
function combine(target: JsonSchema, own: JsonSchema): JsonSchema {
  const { description, title, default: fallback, ...rules } = own;
  return Object.keys(rules).length === 0
    ? { ...target, ...own }
    : { ...own, allOf: [target, ...(own.allOf ?? [])] };
}

function collectIds(schema: JsonSchema, byId: Map<string, JsonSchema>): Map<string, JsonSchema> {
  if (typeof schema.$id === "string") byId.set(schema.$id, schema);
  if (typeof schema.$anchor === "string") byId.set(`#${schema.$anchor}`, schema);
  mapSubschemas(schema, (child) => {
    collectIds(child, byId);
    return child;
  });
  return byId;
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
