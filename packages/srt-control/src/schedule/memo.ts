const MOST_KEPT = 10_000;

/** Keeps what the calendar has worked out, since many routes have the same times and the zone's rules are slow. */
export function keep<Value>(memo: Map<string, Value>, key: string, value: Value): Value {
  if (memo.size >= MOST_KEPT) memo.clear();
  memo.set(key, value);
  return value;
}
