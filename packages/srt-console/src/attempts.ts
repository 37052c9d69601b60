/** The key under which each of a form's requests is repeated until it has been answered, by path. */
export type Attempts = Map<string, string>;

let current: Attempts | undefined;

/** Runs a form's save. Whatever it sends meanwhile carries that form's keys. */
export async function attempting<Result>(attempts: Attempts, save: () => Promise<Result>): Promise<Result> {
  current = attempts;
  try {
    return await save();
  } finally {
    if (current === attempts) current = undefined;
  }
}

/** Not `crypto.randomUUID`, which a page on plain HTTP does not have. */
const newKey = () => crypto.getRandomValues(new Uint32Array(5)).join("-");

/** Undefined outside a form: a button that is pressed again is meant again. */
export function attemptAt(path: string) {
  const attempts = current;
  if (!attempts) return undefined;
  const key = attempts.get(path) ?? newKey();
  attempts.set(path, key);
  return { key, settle: () => attempts.delete(path) };
}
