import ms from "ms";
import { isoTime, TokenError } from "./token.ts";

const MAX_NAME_LENGTH = 100;
const LATEST_EXPIRY = Date.UTC(9999, 0);
const DATE_OR_TIME = /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/;

export interface ScopeRules {
  /** The scopes that a token may have. Any, when unset. */
  scopes?: readonly string[];
  /** The scope of a token that is created without one. None, when unset. */
  defaultScope?: string;
}

function trimmed(field: string, value: unknown): string {
  if (value === undefined || value === null) return "";
  if (typeof value !== "string") throw new TokenError(field, "is invalid");
  return value.trim();
}

export function parseName(value: unknown): string {
  const name = trimmed("name", value);
  if (name === "") throw new TokenError("name", "can't be blank");
  if (name.length > MAX_NAME_LENGTH) {
    throw new TokenError("name", `must be at most ${MAX_NAME_LENGTH} characters`);
  }
  // Names are printed in terminals and audit logs.
  if (/\p{Cc}/u.test(name)) throw new TokenError("name", "must not contain control characters");
  return name;
}

export function parseScope(value: unknown, { scopes, defaultScope = "" }: ScopeRules): string {
  if (value === undefined || value === null) return defaultScope;
  const words = trimmed("scope", value).match(/[^\s,]+/g) ?? [];
  // A blank, as from an unset variable, must not become a default that may be the widest scope.
  if (words.length === 0 && defaultScope !== "") throw new TokenError("scope", "can't be blank");
  const known = words.map((word) => (scopes ? knownScope(word, scopes) : word));
  return [...new Set(known)].join(" ");
}

function knownScope(word: string, scopes: readonly string[]): string {
  const scope = scopes.includes(word)
    ? word
    : scopes.find((name) => name.toLowerCase() === word.toLowerCase());
  if (scope === undefined) throw new TokenError("scope", `must be one of: ${scopes.join(", ")}`);
  return scope;
}

/** Null for no limit. An empty list is refused, since it could mean everything or nothing. */
export function parseTags(value: unknown): string[] | null {
  if (value === undefined || value === null) return null;
  if (!Array.isArray(value) || value.some((tag) => typeof tag !== "string"))
    throw new TokenError("tags", 'must be a list of names, such as ["news"]');
  const tags = new Set(value.map((tag: string) => tag.trim().normalize()).filter(Boolean));
  if (tags.size === 0) throw new TokenError("tags", "can't be empty: name at least one tag");
  return [...tags].sort();
}

/** Reads a lifetime such as `30d`, an ISO date or time, or `never`. */
export function parseExpiry(value: unknown, now: number): string | null {
  const text = trimmed("expires", typeof value === "number" ? String(value) : value);
  if (text === "" || text.toLowerCase() === "never") return null;
  if (/\d\s*M$/.test(text))
    throw new TokenError("expires", "is ambiguous: write minutes as 6min, and months in days, such as 180d");
  const at = DATE_OR_TIME.test(text) ? parseDate(text) : now + parseLifetime(text);
  if (Number.isNaN(at) || at > LATEST_EXPIRY) {
    throw new TokenError(
      "expires",
      "must be a lifetime with its unit, such as 30d or 12h, or an ISO 8601 date",
    );
  }
  if (at <= now) throw new TokenError("expires", "must be in the future");
  return isoTime(at);
}

function parseDate(text: string): number {
  const day = text.slice(0, 10);
  // Date reads 30 February as a day in March.
  return new Date(day).toJSON()?.startsWith(day) ? Date.parse(text) : Number.NaN;
}

function parseLifetime(text: string): number {
  // `ms` would read a bare number as milliseconds, which nobody means.
  const hasUnit = /[a-z]$/i.test(text);
  return hasUnit ? (ms(text as ms.StringValue) ?? Number.NaN) : Number.NaN;
}
