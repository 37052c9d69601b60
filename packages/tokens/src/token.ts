/** A token as it is listed: never its secret or its hash. Times are ISO 8601, in UTC. */
export interface Token {
  id: string;
  name: string;
  /** Scopes, separated by spaces as in OAuth. */
  scope: string;
  /** What it is limited to, in the server's own terms. Null for no limit. */
  tags: string[] | null;
  /** The id of the user that it acts for. */
  owner: string | null;
  /** The application that it was granted to, if it was not made by hand. */
  client: string | null;
  expires_at: string | null;
  /** Accurate to a minute. */
  last_used_at: string | null;
  inserted_at: string;
  updated_at: string;
}

/** `tags` is JSON. No owner is stored as "", since nulls would escape the rule that an owner's names are unique. */
export type TokenRow = Omit<Token, "tags" | "owner"> & { tags: string | null; owner: string };

export interface TokenTables {
  tokens: TokenRow & { hash: string };
}

export function tokenOf(row: TokenRow): Token {
  return { ...row, tags: row.tags === null ? null : JSON.parse(row.tags), owner: row.owner || null };
}

export const TOKEN_COLUMNS = [
  "id",
  "name",
  "scope",
  "tags",
  "owner",
  "client",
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
