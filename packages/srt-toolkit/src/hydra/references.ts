import { type Mistake, REDACTED } from "@patchbay/srt-control";

const REFERENCE = /\$\{([A-Za-z_]\w+)\}/g;

/** What an export's references begin with, so that no route's name can make one of another program's variables. */
export const EXPORTED_PREFIX = "SECRET_";

export const referenceTo = (name: string): string => `\${${name}}`;

export const referencesIn = (text: string): string[] =>
  [...text.matchAll(REFERENCE)].map(([, name = ""]) => name);

export const replaceReferences = (text: string, valueFor: (name: string) => string): string =>
  text.replace(REFERENCE, (_, name) => valueFor(name));

/** To a tool, an export's reference is a mask: it keeps the endpoint's own secret, and reads nothing. */
export function asMasked(text: string, mayBePart: boolean): string {
  const masked = replaceReferences(text, (name) =>
    name.startsWith(EXPORTED_PREFIX) ? REDACTED : referenceTo(name),
  );
  return mayBePart || masked === REDACTED ? masked : text;
}

/** A reference must never be stored as the secret. */
export function unresolved(field: string, value: unknown): Mistake[] {
  const hint = "only patchbay-srt apply reads variables. Give the real one";
  return typeof value === "string" && referencesIn(value).length > 0
    ? [{ field, message: "holds a reference to a variable", hint }]
    : [];
}
