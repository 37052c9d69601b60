const SET_BACK_MICROS = 1_000_000;

let lastStampMicros = 0;

/** The time for a record's `created_at` or `updated_at`. No two are equal, so that they order the records. */
export function stamp(): string {
  const now = Date.now() * 1000;
  // A clock that ran ahead and was put right is followed, or every later record would be dated in the future.
  const wasSetBack = lastStampMicros - now > SET_BACK_MICROS;
  lastStampMicros = wasSetBack ? now : Math.max(now, lastStampMicros + 1);
  const micros = String(lastStampMicros % 1000).padStart(3, "0");
  return new Date(Math.floor(lastStampMicros / 1000)).toISOString().replace("Z", `${micros}Z`);
}
