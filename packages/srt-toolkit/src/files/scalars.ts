import type { Scalar } from "yaml";
import { SECRET_HOLDERS } from "../hydra/endpoint-input.ts";

/** The part of a JSON Schema that says how to read a value. */
export interface Shape {
  type?: string;
  anyOf?: Shape[];
  properties?: Record<string, Shape>;
  items?: Shape;
}

/** A nullable field's own shape, or that of its first choice. */
export const plainShape = (shape: Shape = {}): Shape => (shape.anyOf ? plainShape(shape.anyOf[0]) : shape);

export const holdsSecret = (field: string): boolean => SECRET_HOLDERS.includes(field);

/** The value that some text means in a field of this shape. What does not fit is left for the schema to refuse. */
export function scalarValue({ value, type: style }: Scalar, { type }: Shape): unknown {
  const text = String(value ?? "");
  if (style === "PLAIN" && /^(|~|null|Null|NULL)$/.test(text)) return null;
  const word = text.trim();
  if (type === "boolean" && /^(true|yes|on)$/i.test(word)) return true;
  if (type === "boolean" && /^(false|no|off)$/i.test(word)) return false;
  if ((type === "integer" || type === "number") && /^[+-]?\d{1,15}$/.test(word)) return Number(word);
  // "tags: news" has one reading, and "tags: news, sport" has two.
  return type === "array" && /^[^,[]+$/.test(word) ? [word] : text;
}

/** Where YAML would silently take a part of some unquoted text for something else. */
export function whyMisread(field: string, { value, type, comment, anchor }: Scalar, isAliased: boolean) {
  const isSecret = holdsSecret(field);
  if (type !== "PLAIN" || !(isSecret || field === "name" || field === "tags")) return undefined;
  if (/^[^\s]/.test(comment ?? ""))
    return 'is cut off at a "#". Put all of it in quotes, or if that is a comment, a space after the "#"';
  if (anchor && !isAliased) return 'starts with "&", which makes it a YAML anchor. Put it in quotes';
  if (/^[“„‘«].*[”“’»]$/.test(String(value)))
    return "is in curly quotes, which YAML keeps. Use straight ones";
  return isSecret && !value ? "is empty. Give it in quotes, or remove the line" : undefined;
}
