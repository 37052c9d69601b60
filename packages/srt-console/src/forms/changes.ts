export type Fields = Record<string, unknown>;

export interface Update {
  fields: Fields;
  clear: string[];
  /** The lists among the fields as they were read, so that the gateway can keep what others did to them meanwhile. */
  seen: Fields;
}

export const listsAmong = (fields: Fields, before: Fields): Fields =>
  Object.fromEntries(
    Object.keys(fields).flatMap((field) =>
      Array.isArray(fields[field]) ? [[field, before[field] ?? []]] : [],
    ),
  );

export const isSame = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

/**
 * The fields that differ, so that a save never undoes what somebody else changed meanwhile. An input that was emptied
 * resets its field. Numbers go as typed, for the gateway to read and judge.
 */
export function updateOf(before: Fields, after: Fields): Update {
  const changed = Object.entries(after).filter(([field, value]) => !isSame(value, before[field]));
  const isBlank = ([, value]: [string, unknown]) => typeof value === "string" && value.trim() === "";
  const fields = Object.fromEntries(changed.filter((entry) => !isBlank(entry)));
  return { fields, clear: changed.filter(isBlank).map(([field]) => field), seen: listsAmong(fields, before) };
}

export const isEmpty = ({ fields, clear }: Update) => Object.keys(fields).length + clear.length === 0;
