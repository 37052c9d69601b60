import type { Caller } from "@patchbay/tool-registry";

const LEVELS = ["read", "operate", "admin", "person"] as const;

/** Each level includes the ones before it. `person` is someone at the console or the command line, never a token. */
export type AccessLevel = (typeof LEVELS)[number];

/** The scopes that a level grants. */
export function scopesFor(level: AccessLevel): string[] {
  return LEVELS.slice(0, LEVELS.indexOf(level) + 1);
}

/** A caller that is not identified gets no secret and no privilege. */
export function hasAccess(caller: Caller | undefined, level: AccessLevel): boolean {
  return caller?.scopes.includes(level) ?? false;
}
