import { REDACTED } from "@patchbay/srt-control";
import { isAlias, isMap, isScalar, isSeq, type Node, type Pair, type YAMLMap } from "yaml";
import { followAliases } from "./aliases.ts";
import { FileError, type Problem } from "./file-error.ts";
import { holdsSecret, plainShape, type Shape, scalarValue, whyMisread } from "./scalars.ts";
import { parseSyntax } from "./syntax.ts";

/** Reads a file's values as `shapeOf` its top says, and notes the line of each by its path, such as `routes.0.name`. */
export function readValues(file: string, text: string, shapeOf: (isList: boolean) => Shape) {
  const { contents, lineAt } = parseSyntax(file, text);
  const { anchors, tooLarge } = followAliases(contents);
  const aliased = new Set(anchors.values());
  const lines = new Map<string, number>();
  const problems: Problem[] = [];
  const lineOf = (node: unknown) => lineAt((node as Node | null)?.range?.[0] ?? 0);
  const refuse = (node: unknown, message: string) => void problems.push({ line: lineOf(node), message });
  if (tooLarge) {
    const message = "This is nested too deeply, or its aliases make it larger than a file may be.";
    throw new FileError(file, [{ line: lineOf(tooLarge), message }]);
  }

  function resolved(node: unknown): unknown {
    const target = isAlias(node) ? anchors.get(node) : node;
    if (target === undefined)
      refuse(
        node,
        'A value starts with "*", and no anchor above has that name. If it is text, put it in quotes.',
      );
    return target;
  }

  /** Its own fields win over those that `<<` merges in. */
  function fieldsOf(map: YAMLMap): Map<string, Pair> {
    const [own, merged] = [new Map<string, Pair>(), new Map<string, Pair>()];
    for (const pair of map.items) {
      const key = resolved(pair.key);
      const name = isScalar(key) ? String(key.value) : "";
      // Anything else may be the rest of a secret that a comma or a missing space cut off.
      if (!/^(<<|[\w.$-]{1,40})$/.test(name) || !pair.value)
        refuse(
          pair.key,
          "This is not a field's name, a colon, a space and a value. Put a value with signs in quotes.",
        );
      else if (own.has(name))
        refuse(key, `${name} is given twice, first on line ${lineOf(own.get(name)?.key)}.`);
      else if (name !== "<<") own.set(name, pair);
      else for (const [field, one] of mergedBy(pair)) if (!merged.has(field)) merged.set(field, one);
    }
    return new Map([...merged, ...own]);
  }

  function mergedBy({ key, value }: Pair): [string, Pair][] {
    const given = resolved(value);
    return (isSeq(given) ? given.items.map((item) => resolved(item)) : [given]).flatMap((one) => {
      if (one && !isMap(one)) refuse(key, "<< takes an alias of some fields, such as *defaults.");
      return isMap(one) ? [...fieldsOf(one)] : [];
    });
  }

  function read(given: unknown, wanted: Shape | undefined, path: string[], field = ""): unknown {
    const [node, shape] = [resolved(given), plainShape(wanted)];
    const child = (step: string, at: unknown, value: unknown, inner: Shape | undefined, name: string) => {
      lines.set([...path, step].join("."), lineOf(at));
      return read(value, inner, [...path, step], name);
    };
    if (isScalar(node)) {
      const why = whyMisread(field, node, aliased.has(node));
      return why ? refuse(node, `${field} ${why}.`) : scalarValue(node, shape);
    }
    if (node && holdsSecret(field)) {
      const isMask = isSeq(node) && `[${node.items.map(String)}]` === REDACTED;
      return isMask ? REDACTED : refuse(node, `${field} must be text. Put it in quotes.`);
    }
    if (isSeq(node)) return node.items.map((item, at) => child(String(at), item, item, shape.items, field));
    if (!isMap(node)) return null;
    return Object.fromEntries(
      [...fieldsOf(node)].map(([name, { key, value }]) => [
        name,
        child(name, key, value, shape.properties?.[name], name),
      ]),
    );
  }

  const value = read(contents, shapeOf(isSeq(contents)), []);
  if (problems.length > 0) throw new FileError(file, problems);
  return { value, lines };
}
