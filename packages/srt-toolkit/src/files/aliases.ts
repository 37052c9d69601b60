import { type Alias, isAlias, isCollection, isPair, isScalar, type Node } from "yaml";
import { MAX_BYTES } from "./file-text.ts";

const DEEPEST = 20;
/** About what a value takes beside its text, so that aliases can make no more than a file could spell out. */
const BYTES_A_VALUE = 4;

/**
 * Finds the anchor that each alias means: the last of its name before it. `tooLarge` is where the document, with its
 * aliases written out, passes the limits on size or depth. It takes one pass, however they multiply.
 */
export function followAliases(root: unknown) {
  const named = new Map<string, Node>();
  const sizes = new Map<unknown, { bytes: number; depth: number }>();
  const anchors = new Map<Alias, Node | undefined>();
  let [bytes, tooLarge] = [0, undefined as unknown];

  /** Returns how deep the node goes. */
  function measure(node: unknown, above: number): number {
    if (tooLarge) return 0;
    if (isPair(node)) return Math.max(measure(node.key, above), measure(node.value, above));
    const before = bytes;
    let depth = 1;
    if (isAlias(node)) {
      const anchor = named.get(node.source);
      anchors.set(node, anchor);
      // An anchor that has no size yet holds this alias.
      const size = anchor ? (sizes.get(anchor) ?? { bytes: Infinity, depth }) : { bytes: 0, depth };
      [bytes, depth] = [bytes + size.bytes, size.depth];
    } else if (isScalar(node) || isCollection(node)) {
      if (node.anchor) named.set(node.anchor, node as Node);
      bytes += BYTES_A_VALUE + (isScalar(node) ? String(node.value).length : 0);
      if (isCollection(node) && above < DEEPEST)
        for (const item of node.items) depth = Math.max(depth, 1 + measure(item, above + 1));
      if (node.anchor) sizes.set(node, { bytes: bytes - before, depth });
    }
    if (bytes > 2 * MAX_BYTES || above + depth > DEEPEST) tooLarge ??= node;
    return depth;
  }

  measure(root, 0);
  return { anchors, tooLarge };
}
