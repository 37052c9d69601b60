import { linkType } from "../kinds/kinds.ts";
import type { Route } from "../model/route.ts";
import { aimsAt } from "./claims.ts";
import { groupBy, type Placed, type Plan } from "./plan.ts";
import { reachedBy } from "./sharing.ts";

interface Feed {
  giver: Placed;
  taker: Placed;
}

/** Each destination that feeds a source on this machine, by the route that it belongs to. */
function feeds({ placed, network }: Plan) {
  const enabled = [...placed.values()].filter(({ endpoint }) => endpoint.enabled);
  const typeOf = ({ endpoint }: Placed) => linkType(endpoint.link.type);
  const byPort = groupBy(
    [...placed.values()].filter((one) => typeOf(one).answers),
    ({ claim }) => claim?.port,
  );
  const aimedAt = (from: Placed) =>
    ((from.target && byPort.get(from.target.port)) ?? []).filter(
      (to) => typeOf(from).speaks === typeOf(to).speaks && aimsAt(from, to, network),
    );
  const pairs = enabled.flatMap((from) =>
    reachedBy(from, aimedAt(from))
      .filter((to) => to.endpoint.enabled && from.endpoint.direction !== to.endpoint.direction)
      // Media runs from the destination to the source, whichever of them dials.
      .map((to) =>
        from.endpoint.direction === "destination" ? { giver: from, taker: to } : { giver: to, taker: from },
      ),
  );
  const byKey = groupBy(enabled, ({ tcpPort, streamKey }) => tcpPort && streamKey);
  for (const giver of enabled.filter(({ endpoint }) => endpoint.direction === "destination")) {
    for (const taker of byKey.get(giver.streamKey ?? "") ?? [])
      if (aimsAt(giver, { ...taker, claim: taker.tcpPort }, network)) pairs.push({ giver, taker });
  }
  return groupBy(pairs, ({ giver }) => giver.route);
}

/** The shortest chain of links by which one of these routes would feed itself, starting and ending with it. */
export function findLoop(routes: Iterable<Route>, plan: Plan): Feed[] | undefined {
  const fed = feeds(plan);
  for (const route of routes) {
    const chains = new Map<Route, Feed[]>([[route, []]]);
    for (const [last, chain] of chains) {
      for (const feed of fed.get(last) ?? []) {
        if (feed.taker.route === route) return [...chain, feed];
        if (!chains.has(feed.taker.route)) chains.set(feed.taker.route, [...chain, feed]);
      }
    }
  }
  return undefined;
}

/** The endpoint, of those edited, that closes a loop, and its field that does. One that dials is blamed first. */
export function blameFor(loop: Feed[], edited: Placed[]) {
  const suspects = loop.flatMap(({ giver, taker }) => [giver, taker]).filter((one) => edited.includes(one));
  const blamed = suspects.find(({ target }) => target) ?? suspects[0];
  if (!blamed) return undefined;
  const [dialling, listening] = blamed.streamKey ? ["location", "path"] : ["peerPort", "listenPort"];
  return { endpointId: blamed.endpoint.id, field: blamed.target ? dialling : listening };
}
