import { linkType } from "../kinds/kinds.ts";
import { type Actor, maySee } from "../model/actor.ts";
import type { Config } from "../model/config.ts";
import { assertNone, attempt, InvalidError, type Mistake } from "../model/control-error.ts";
import type { Route } from "../model/route.ts";
import { canonicalHost } from "../network/hosts.ts";
import { Network, type NetworkOptions } from "../network/network.ts";
import { aimsAtHidden, type IsOurs, isAimedAt, sameFarEnd, samePort, sameStream } from "./contact-rules.ts";
import { groupBy, type Placed } from "./plan.ts";
import { listenerOf, reachedBy } from "./sharing.ts";

export interface Surroundings extends NetworkOptions {
  placement?: { networks?(): NetworkOptions[] } | undefined;
}

const ON_ANY_INTERFACE = {
  interface: undefined,
  multicastInterface: undefined,
  joinHost: undefined,
  localHost: undefined,
};

/** Every endpoint counts, stopped or disabled, here or on another node: any of them may be open here tomorrow. */
function linksOf(routes: Iterable<Route>, network: Network): Placed[] {
  return [...routes].flatMap((route) =>
    route.endpoints.flatMap((endpoint) => {
      for (const link of [endpoint.link, { ...endpoint.link, ...ON_ANY_INTERFACE }]) {
        const resolved = attempt(() => linkType(link.type).resolve(link, endpoint.id, network, route.id));
        if (!(resolved instanceof InvalidError)) return { ...resolved, route, endpoint };
      }
      return [];
    }),
  );
}

/** The ports that routes outside an actor's tags hold or send to. */
export function closedPorts(actor: Actor, { routes, aliases }: Config, options: NetworkOptions): Set<number> {
  const hidden = [...routes.values()].filter((route) => !maySee(actor, route));
  const links = hidden.length > 0 ? linksOf(hidden, new Network(aliases.values(), options)) : [];
  return new Set(links.flatMap(({ claim, target }) => [claim?.port ?? [], target?.port ?? []].flat()));
}

/**
 * Refuses an edit by which an actor's endpoint could feed, tap or crowd out one of a route that is hidden from it.
 * What an admin with no limit has joined may stay so.
 */
export function checkContacts(actor: Actor, before: Config, after: Config, options: Surroundings): void {
  const here = new Network(after.aliases.values(), options);
  const networks = [here, ...(options.placement?.networks?.() ?? []).map((one) => new Network([], one))];
  const isOurs: IsOurs = (host) => networks.some((network) => network.isLocal(host));
  const [was, will] = [linksOf(before.routes.values(), here), linksOf(after.routes.values(), here)];
  const stored = new Map(was.map(({ endpoint }) => [endpoint.id, endpoint.link]));
  // Whom a caller reaches can change with no edit of its own.
  const edited = will.filter(({ endpoint, target }) => target || stored.get(endpoint.id) !== endpoint.link);
  const ids = new Set(edited.map(({ endpoint }) => endpoint.id));
  const [known, wanted] = [contactsOf(ids, was, actor, isOurs), contactsOf(ids, will, actor, isOurs)];
  const fresh = [...wanted].flatMap(([key, mistake]) => (known.has(key) ? [] : mistake));
  // One for each endpoint, or their number would count what is hidden.
  assertNone([...new Map(fresh.map((mistake) => [mistake.endpointId, mistake])).values()]);
}

/** Those of some endpoints, by a key that changes with whatever would make the contact another. */
function contactsOf(ids: Set<string>, links: Placed[], actor: Actor, isOurs: IsOurs): Map<string, Mistake> {
  const isOwn = ({ route }: Placed) => maySee(actor, route);
  // An RTMP port is everybody's, and its streams are told apart by their keys.
  const keysOf = ({ streamKey, claim, target }: Placed) =>
    streamKey ? [streamKey] : [...new Set([claim?.port ?? [], target?.port ?? []].flat())];
  const near = groupBy(
    links.filter((link) => !isOwn(link)).flatMap((link) => keysOf(link).map((key) => ({ key, link }))),
    ({ key }) => key,
  );
  const listeners = groupBy(links.filter(listenerOf), ({ claim }) => claim?.port);
  const addresses = new Map(
    [...listeners].map(([port, some]) => [
      port,
      new Set(some.map(({ claim }) => canonicalHost(claim?.host ?? ""))),
    ]),
  );
  const picks = new Map<Placed, Placed | undefined>();
  /** Of the listeners on a port, a caller gets only to the one that its stream id picks. */
  function isPassedOver(from: Placed, to: Placed): boolean {
    if (from.spec.protocol !== "srt" || !from.target || !listenerOf(to)) return false;
    const sharers = listeners.get(from.target.port) ?? [];
    if ((addresses.get(from.target.port)?.size ?? 0) > 1) return false;
    if (!picks.has(from)) picks.set(from, reachedBy(from, sharers)[0]);
    const picked = picks.get(from);
    // One who keeps being refused would fill the hidden listener's log.
    return picked ? picked !== to : !isOwn(from);
  }

  const contacts = new Map<string, Mistake>();
  for (const own of links.filter((link) => isOwn(link) && ids.has(link.endpoint.id))) {
    for (const { link: hidden } of keysOf(own).flatMap((key) => near.get(key) ?? [])) {
      const whys = own.streamKey
        ? [sameStream(own, hidden, isOurs)]
        : [
            samePort(own, hidden),
            !isPassedOver(own, hidden) && aimsAtHidden(own, hidden, isOurs),
            !isPassedOver(hidden, own) && isAimedAt(own, hidden, isOurs),
            sameFarEnd(own, hidden, isOurs),
          ];
      const { endpoint } = own;
      const key = [endpoint.id, hidden.endpoint.id, listenerOf(own)?.streamId];
      for (const [rule, why] of whys.entries())
        if (why) contacts.set(JSON.stringify([...key, rule, why]), { ...why, endpointId: endpoint.id });
    }
  }
  return contacts;
}
