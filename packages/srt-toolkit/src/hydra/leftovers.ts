import { BLANK, type Link, type LinkField, linkType, type Mistake } from "@patchbay/srt-control";
import { settingsOf, shownDefaults } from "./endpoint.ts";
import type { Flat, FlatField } from "./endpoint-schema.ts";
import { TYPE_NAMES } from "./endpoint-schema.ts";
import { meaningsOf, usualName } from "./synonyms.ts";

/** An edit on its way from a request to settings. Each step changes `flat`, or adds to what must be told. */
export interface Editing {
  /** The record as it will be. */
  flat: Flat;
  /** What the call set, and the part of that which differs from the record. */
  given: Flat;
  changes: Flat;
  cleared: FlatField[];
  mistakes: Mistake[];
  /** What the caller may not have expected. */
  notes: string[];
}

const ON_EVERY_ENDPOINT: FlatField[] = [
  "schema",
  "name",
  "enabled",
  "alias",
  "node",
  "program_number",
  "options",
];

/** Fields that no link has, or only some, and that are kept wherever a type has this other one. */
const KEPT_BESIDE: Partial<Record<FlatField, LinkField>> = {
  authentication: "passphrase",
  auto_reconnect: "latencyMs",
  keep_listening: "latencyMs",
  multicast: "multicastInterface",
};

/** HydraSRT's form saves these with an endpoint of any schema. */
const FORM_DEFAULTS: FlatField[] = ["mode", "auto_reconnect", "keep_listening"];

/** Forms send every field, so a value that describes what happens anyway is welcome on any endpoint. */
function asksNothing(name: FlatField, value: unknown): boolean {
  if (name === "auto_reconnect" || name === "keep_listening") return value === true;
  return Array.isArray(value) ? value.length === 0 : !value;
}

/** Why each field of a record would do nothing. */
function idleIn(flat: Flat, type: Link["type"]): [FlatField, string][] {
  const { fields, noun, idleFields } = linkType(type);
  const used = [...ON_EVERY_ENDPOINT, ...Object.keys(TYPE_NAMES[type]), ...meaningsOf(type, flat).keys()];
  const isUnused = (name: FlatField) =>
    !used.includes(name) && !((KEPT_BESIDE[name] ?? "") in fields) && !asksNothing(name, flat[name]);
  const idle = [
    ...(Object.keys(flat) as FlatField[]).filter(isUnused).map((name) => [name, `has no effect on ${noun}`]),
    ...idleFields(settingsOf(type, flat).link).map(({ field, message }) => [
      usualName(type, field as LinkField),
      message,
    ]),
  ] as [FlatField, string][];
  const isNoGroup = flat.multicast && fields.multicastInterface && !shownDefaults(flat).multicast;
  return isNoGroup ? [...idle, ["multicast", "needs a multicast address (224.0.0.0/4 or ff00::/8)"]] : idle;
}

/**
 * Takes out of a record the fields that would do nothing. One that the edit asks for is a mistake, and so is a stored
 * one that keeps strangers out. Any other is dropped, with a word.
 */
export function dropLeftovers(
  { flat, changes, mistakes, notes }: Editing,
  type: Link["type"],
  stored?: Link,
): void {
  const protecting = Object.entries(stored ? linkType(stored.type).fields : {}).filter(
    ([, { protects }]) => protects,
  );
  const protects = (name: FlatField) =>
    protecting.some(([field]) => usualName(type, field as LinkField) === name);
  for (const [field, message] of idleIn(flat, type)) {
    const isFormDefault =
      flat.schema === "RTMP"
        ? FORM_DEFAULTS.includes(field)
        : type === "udp-sender" && field === "mode" && flat.mode === "caller";
    if (field in changes && !isFormDefault) mistakes.push({ field, message });
    else if (protects(field))
      mistakes.push({
        field,
        message,
        hint: "the edit would drop this protection. To go without it, name it in clear",
      });
    else if (field !== "mode") notes.push(`${field} was reset: it ${message}.`);
    delete flat[field];
  }
  if (flat.authentication && !flat.passphrase)
    mistakes.push({ field: "passphrase", message: BLANK, hint: "authentication is true" });
}
