import { type Actor, maySee } from "./actor.ts";
import type { Config, Tag } from "./config.ts";
import { ControlError } from "./control-error.ts";
import { type Endpoint, endpointLabel, type Route } from "./route.ts";

/** All that a message says of a route that does not exist for its reader. */
export const UNSEEN = "something outside your tags";

/** Such as `the source "Camera 1" of route "Studio"`. */
export function placeOf(
  { endpoint, route }: { endpoint: Endpoint; route: Route },
  reader: Actor | undefined,
) {
  return maySee(reader, route)
    ? `the ${endpointLabel(endpoint)} of route ${JSON.stringify(route.name)}`
    : UNSEEN;
}

/** Refuses a caller who is limited to tags. `deed` completes "You cannot". */
export function assertUnlimited(actor: Actor | undefined, deed: string): void {
  if (actor?.tags) throw beyondLimit(deed);
}

export const beyondLimit = (deed: string): ControlError =>
  new ControlError(
    "forbidden",
    `You are limited to tags, so you cannot ${deed}. Ask an admin who has no limit.`,
  );

/** An actor's own tags, and the others that its routes carry. */
export function tagsSeenBy(actor: Actor | undefined, tags: Iterable<Tag>, routes: Iterable<Route>): Tag[] {
  if (!actor?.tags) return [...tags];
  const carried = [...routes].flatMap((route) => (maySee(actor, route) ? route.tags : []));
  const names = new Set([...actor.tags, ...carried]);
  return [...tags].filter(({ name }) => names.has(name));
}

/** A copy of a configuration, with only what exists for an actor. */
export function configSeenBy(actor: Actor, { revision, routes, tags, aliases }: Config): Config {
  return {
    revision,
    routes: new Map([...routes].filter(([, route]) => maySee(actor, route))),
    tags: new Map(tagsSeenBy(actor, tags.values(), routes.values()).map((tag) => [tag.id, tag])),
    aliases: new Map(aliases),
  };
}
