import { isDeepStrictEqual } from "node:util";

/** The fields of a record that are set. */
export type Settings<Patch> = { [Field in keyof Patch]?: NonNullable<Patch[Field]> };

/** Applies a partial update: a field that is left out stays, and one that is null is unset. */
export function merge<Patch extends object>(settings: Settings<Patch>, patch: Patch): Settings<Patch> {
  const given = Object.entries(patch).filter(([, value]) => value !== undefined);
  const merged = Object.entries({ ...settings, ...Object.fromEntries(given) });
  return Object.fromEntries(merged.filter(([, value]) => value !== null)) as Settings<Patch>;
}

/** Every field of a schema as null, since a result lists even the fields that are unset. */
export function nulls<Fields extends object>(properties: Fields): Record<keyof Fields, null> {
  const fields = Object.keys(properties).map((field) => [field, null]);
  return Object.fromEntries(fields);
}

/** The fields that differ, with their new values; null for one that was unset. */
export function changedFields(before: object, after: object): Record<string, unknown> {
  const old: Record<string, unknown> = { ...before };
  const fields = Object.entries({ ...nulls(before), ...after });
  return Object.fromEntries(fields.filter(([field, value]) => !isDeepStrictEqual(value, old[field])));
}
