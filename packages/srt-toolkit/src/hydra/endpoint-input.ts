import {
  attempt,
  type Direction,
  describeField,
  InvalidError,
  type LinkField,
  linkFromUrl,
  type Mistake,
  REDACTED,
  tidyHost,
} from "@patchbay/srt-control";
import { blanksAsNull, type RawRecord, without } from "../define/raw-input.ts";
import { nestOptions } from "./endpoint-options.ts";
import type { EndpointPatch, FlatField } from "./endpoint-schema.ts";
import { fromHydra } from "./moved.ts";
import { asMasked } from "./references.ts";
import { FIELD_NAMES, isAddressField, LINK_FIELDS } from "./synonyms.ts";

const SERVER_SET =
  "id route_id created_at updated_at status state started_at stopped_at last_probe_at last_failure_at".split(
    " ",
  );

const namesWhere = (has: (field: LinkField) => unknown) =>
  LINK_FIELDS.filter(has).flatMap((field) => FIELD_NAMES[field]) as Exclude<FlatField, "options">[];

export const SECRET_NAMES = namesWhere((field) => describeField(field)?.secret);
/** A URL may hold any of them. */
export const SECRET_HOLDERS: string[] = [...SECRET_NAMES, "url"];
export const ADDRESS_NAMES: string[] = namesWhere(isAddressField);

/** What the kinds say of the field that has this name in a record. */
export function fieldNamed(name: string): Partial<NonNullable<ReturnType<typeof describeField>>> {
  const field = LINK_FIELDS.find((one) => (FIELD_NAMES[one] as string[]).includes(name));
  return (field && describeField(field)) ?? {};
}

interface Tidying {
  /** With it, a record that HydraSRT wrote is read as HydraSRT ran it. */
  direction?: Direction;
  /** For an update. */
  keepVersion?: boolean;
}

/** Drops what the server sets, so that a record that was read can be written back. */
export function tidyEndpoint(raw: RawRecord, { direction, keepVersion = false }: Tidying = {}): RawRecord {
  const record = fromHydra(nestOptions(blanksAsNull(raw)), direction, keepVersion);
  for (const name of SECRET_NAMES)
    if (typeof record[name] === "string")
      record[name] = asMasked(record[name], Boolean(fieldNamed(name).mask));
  // A record shows these too, where they are never set.
  const idle = ["path", ...(direction === "destination" ? ["program_number"] : [])].filter(
    (name) => !record[name],
  );
  return without(record, [...SERVER_SET, ...idle, ...(keepVersion ? [] : ["lock_version"])]);
}

/** Takes off what people type around a value. Passphrases and stream ids are never altered. */
export function trimmed<Patch extends EndpointPatch | RawRecord>(patch: Patch): Patch {
  const trim = (name: string, value: unknown) => {
    if (Array.isArray(value)) return [...new Set(value.map((entry) => String(entry).trim()).filter(Boolean))];
    const { tidy } = fieldNamed(name);
    if (typeof value === "string" && tidy && value !== REDACTED) return tidy(value);
    if (typeof value !== "string" || (SECRET_NAMES as string[]).includes(name)) return value;
    return ADDRESS_NAMES.includes(name) ? tidyHost(value) : value.trim();
  };
  return Object.fromEntries(Object.entries(patch).map(([name, value]) => [name, trim(name, value)])) as Patch;
}

const TYPEOF = {
  number: "number",
  text: "string",
  password: "string",
  list: "object",
  switch: "",
  choice: "",
};

/** What is wrong with each value by itself, in a record that may not fit its schema. */
export function valueMistakes(direction: Direction, raw: RawRecord): Mistake[] {
  const schema = String(raw.schema).trim().toUpperCase();
  if (["NDI", "YOUTUBE"].includes(schema))
    return [{ field: "schema", message: `is ${schema}, which is not supported yet; use SRT, UDP or RTMP` }];

  const mistakes: Mistake[] = [];
  for (const [name, value] of Object.entries(trimmed(raw))) {
    const { input = "choice", check, mask } = fieldNamed(name);
    const fits = typeof value === TYPEOF[input] && (input !== "list" || Array.isArray(value));
    // Whether a masked value is right depends on what is stored.
    const isMasked = mask ? String(value).includes(REDACTED) : value === REDACTED;
    const wrong = fits && !isMasked && check?.(value);
    if (wrong) mistakes.push({ field: name, ...wrong });
  }
  const { url, mode } = raw;
  const link =
    typeof url === "string" &&
    attempt(() => linkFromUrl(url, { direction, mode: mode ? String(mode) : undefined }));
  return link instanceof InvalidError ? [...mistakes, ...link.mistakes] : mistakes;
}

/** What happens anyway, where an endpoint does not say. */
export const ENDPOINT_DEFAULTS: Record<string, unknown> = {
  authentication: false,
  auto_reconnect: true,
  keep_listening: true,
  pbkeylen: 0,
  limit_access: false,
  allowed_list: [],
  denied_list: [],
};
