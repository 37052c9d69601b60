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
