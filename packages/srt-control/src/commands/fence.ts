import { isDeepStrictEqual } from "node:util";
import { type Actor, maySee } from "../model/actor.ts";
import type { Config } from "../model/config.ts";
import { ControlError, found, InvalidError, TAKEN } from "../model/control-error.ts";
import type { Link } from "../model/link.ts";
import type { Route } from "../model/route.ts";
import { beyondLimit, configSeenBy } from "../model/sight.ts";
import { checkContacts, closedPorts, type Surroundings } from "../plan/contacts.ts";
import { type Command, partsOf } from "./command.ts";
import { newEndpoint } from "./endpoints.ts";

/**
 * Runs the command of an actor who is limited to tags on a draft that has only its own routes, and then takes over
 * what it may have changed. So no command needs to know of limits.
 */
export function fenced(command: Command, surroundings: Surroundings): Command {
  return (whole) => {
    const { actor } = whole;
    if (!actor.tags) return command(whole);
    const before: Config = { ...whole, routes: new Map(whole.routes) };
    const [seen, own] = [configSeenBy(actor, before), configSeenBy(actor, before)];
    const edit = command({
      ...own,
      actor,
      live: (id) => (seen.routes.has(id) ? whole.live(id) : undefined),
      closedPorts: closedPorts(actor, before, surroundings),
    });
    for (const { routeId } of partsOf(edit))
      if (routeId) found(own.routes.get(routeId) ?? seen.routes.get(routeId));
    if (edit.aliasId || !isDeepStrictEqual(own.aliases, seen.aliases))
      throw beyondLimit("change the interfaces' aliases, which every route may use");
    if ([...seen.tags].some(([id, tag]) => own.tags.get(id) !== tag))
      throw beyondLimit("rename or delete a tag");

    const edited = [...own.routes.values()].filter((route) => route !== seen.routes.get(route.id));
    assertOwnIds(edited, before, actor);
    for (const id of seen.routes.keys()) if (!own.routes.has(id)) whole.routes.delete(id);
    for (const route of edited)
      whole.routes.set(route.id, retagged(route, seen.routes.get(route.id), actor.tags));
    // Its own tag too is new if it was deleted a moment ago.
    if (own.tags.size > seen.tags.size) throw beyondLimit("create a tag");
    if (
      own.routes.size < seen.routes.size ||
      edited.some(({ id, endpoints }) => endpoints !== seen.routes.get(id)?.endpoints)
    )
      checkContacts(actor, before, whole, surroundings);
    return { ...edit, limit: actor.tags };
  };
}

/** Refuses to probe a link that could not be saved as a source of one of the actor's routes. */
export function checkProbe(
  actor: Actor,
  { link, sourceId = "probe" }: { link: Link; sourceId: string | undefined },
  config: Config,
  surroundings: Surroundings,
): void {
  if (actor.tags?.length === 0) throw beyondLimit("probe a source");
  const endpoints = [newEndpoint({ routeId: "", direction: "source", siblings: [] }, { id: sourceId, link })];
  const probe = { id: "", tags: actor.tags, endpoints } as Route;
  checkContacts(actor, config, { ...config, routes: new Map(config.routes).set("", probe) }, surroundings);
}

/** A command may take ids from its caller, and a hidden record must not be overwritten by one. */
function assertOwnIds(edited: Route[], { routes }: Config, actor: Actor): void {
  const idsOf = (route: Route) => [route, ...route.endpoints].map(({ id }) => id);
  const hidden = new Set([...routes.values()].flatMap((route) => (maySee(actor, route) ? [] : idsOf(route))));
  if (edited.flatMap(idsOf).some((id) => hidden.has(id)))
    throw new InvalidError({ field: "id", message: TAKEN });
}

const listed = (names: readonly string[]) => names.map((name) => JSON.stringify(name)).join(", ");

/** Only an actor's own tags come and go, and one of them stays. A new route that has none gets it. */
function retagged(route: Route, old: Route | undefined, own: readonly string[]): Route {
  if (own.length === 0)
    throw new ControlError(
      "forbidden",
      "The tags that you were limited to are gone, so you can have no route.",
    );
  const refusal = (message: string) =>
    new InvalidError({
      routeId: route.id,
      field: "tags",
      message,
      hint: `you are limited to ${listed(own)}`,
    });
  const [was, will] = [old?.tags ?? [], route.tags];
  const added = will.filter((name) => !was.includes(name) && !own.includes(name));
  if (added.length > 0) throw refusal(`can gain only your own tags, and not ${listed(added)}`);
  const stripped = was.filter((name) => !will.includes(name) && !own.includes(name));
  if (stripped.length > 0) throw refusal(`must keep ${listed(stripped)}, which you cannot remove`);
  if (will.some((name) => own.includes(name))) return route;
  // With several, a guess could show one client's route to another.
  if (old || own.length > 1) throw refusal("must have at least one of your tags");
  return { ...route, tags: [...own] };
}
