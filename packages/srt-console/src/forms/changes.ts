export type Fields = Record<string, unknown>;

/** The fields that differ, so that a save never undoes what somebody else changed meanwhile. */
export function changedFields(before: Fields, after: Fields): Fields {
  const differs = ([field, value]: [string, unknown]) =>
    JSON.stringify(value) !== JSON.stringify(before[field]);
  return Object.fromEntries(Object.entries(after).filter(differs));
}

/** An empty input resets its field. Numbers go as typed, for the gateway to read and judge. */
export const blankAsNull = (value: unknown) => (value === "" ? null : value);

/** A new record needs no word of what was left empty. */
export function givenFields(fields: Fields): Fields {
  const isGiven = (value: unknown) => (Array.isArray(value) ? value.length > 0 : value !== null);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => isGiven(value)));
}
