/** A token as it is listed: never its secret or its hash. Times are ISO 8601, in UTC. */
export interface Token {
  id: string;
  name: string;
  /** Scopes, separated by spaces as in OAuth. */
  scope: string;
  expires_at: string | null;
  /** Accurate to a minute. */
  last_used_at: string | null;
  inserted_at: string;
  updated_at: string;
}

export interface TokenTables {
  tokens: Token & { hash: string };
}

export const TOKEN_COLUMNS = [
  "id",
  "name",
  "scope",
  "expires_at",
  "last_used_at",
  "inserted_at",
  "updated_at",
] as const;

/** Input that was refused, with the reason under the field's name. */
export class TokenError extends Error {
  readonly errors: Record<string, string[]>;

  constructor(field: string, reason: string) {
    super(`${field} ${reason}`);
    this.errors = { [field]: [reason] };
  }
}

/** Every time has the same width, so comparing them as text compares them as times. */
export function isoTime(epochMs: number): string {
  return new Date(epochMs).toISOString().replace("Z", "000Z");
}
