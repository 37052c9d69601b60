const LEVELS = ["read", "operate", "admin", "person"] as const;

/**
 * Each level includes the ones before it.
 * `person` is someone at the console or the command line, never a token. A user of a lower role has it without `admin`.
 */
export type AccessLevel = (typeof LEVELS)[number];

/** Whoever makes a change, or looks at a route. */
export interface Actor {
  id: string;
  name: string;
  scopes: readonly string[];
  /** Only the routes with one of these tags exist for the actor. Unset for no limit. */
  tags?: readonly string[] | undefined;
}

/** Whether a route exists for an actor. */
export function maySee(
  actor: Pick<Actor, "tags"> | undefined,
  { tags }: { tags: readonly string[] },
): boolean {
  return actor?.tags?.some((name) => tags.includes(name)) ?? true;
}

/** The scopes that a level grants. */
export function scopesFor(level: AccessLevel): string[] {
  return LEVELS.slice(0, LEVELS.indexOf(level) + 1);
}

/** An actor that is not identified gets no secret and no privilege. */
export function hasAccess(actor: Actor | undefined, level: AccessLevel): boolean {
  return actor?.scopes.includes(level) ?? false;
}

export const REDACTED = "[REDACTED]";

/** A stream id admits a caller or publishes to a platform, so only those who could change it may read it. */
export function visibleStreamId(streamId: string | null | undefined, actor: Actor | undefined) {
  if (!streamId) return null;
  return hasAccess(actor, "admin") ? streamId : REDACTED;
}
