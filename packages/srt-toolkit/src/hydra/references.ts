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

/** An export's name, bare or in another wrapping, and any name in capitals that has lost a brace. */
const MISTYPED = [
  /\bSECRET_[A-Z\d]+_\w{1,200}_(PASSPHRASE|STREAMID|KEY)\b/,
  /[${(%] ?SECRET_\w{1,200}(PASSPHRASE|STREAMID|KEY)/,
  /(^|\/)\$(\{[A-Z\d_ ]+\}?|[A-Z\d_]+\})$/,
];

/** A reference must never be stored as the secret: its link would be refused, and anyone could guess it. */
export function unresolved(field: string, value: unknown): Mistake[] {
  if (typeof value !== "string") return [];
  const hint = "only patchbay-srt apply reads variables. Give the real one";
  if (referencesIn(value).length > 0) return [{ field, message: "holds a reference to a variable", hint }];
  const message = `looks like a variable's name, which is written ${referenceTo("NAME")}`;
  return MISTYPED.some((form) => form.test(value)) ? [{ field, message }] : [];
}
