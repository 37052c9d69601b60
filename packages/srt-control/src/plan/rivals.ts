import { canonicalHost, isGroup } from "../network/hosts.ts";
import { claimsClash } from "./claims.ts";
import { groupBy, type Placed, type Plan } from "./plan.ts";
import { listenerOf, partsOf } from "./sharing.ts";

/** The first that passes a test, of the links whose claims may clash with this one's. */
export type FindRival = (one: Placed, passes: (other: Placed) => boolean) => Placed | undefined;

/** The same for links that clash with the same others, but for their stream ids. */
function likeness(link: Placed): string {
  const [host, listener] = [canonicalHost(link.claim?.host ?? ""), listenerOf(link)];
  if (!listener) return isGroup(host) ? `group ${host.includes(":")}` : host;
  const { tuning, passphrase, keyLength } = listener;
  return JSON.stringify([host, tuning?.tos, tuning?.ttl, passphrase && keyLength]);
}

const idOf = (link: Placed) => [...new Set(partsOf(listenerOf(link)?.streamId))].sort().join();

/** Compares a link with one of each sort on its port, so that a thousand sharers cost no more each than two. */
export function rivalFinder({ placed }: Plan): FindRival {
  const byPort = groupBy(placed.values(), ({ claim }) => claim?.port);
  const sorted = new Map<number, { links: Placed[]; byId: Map<string, Placed[]> }[]>();
  return (one, passes) => {
    const port = one.claim?.port;
    if (!port) return undefined;
    if (!sorted.has(port)) {
      const sorts = [...groupBy(byPort.get(port) ?? [], likeness).values()];
      sorted.set(
        port,
        sorts.map((links) => ({ links, byId: groupBy(links, idOf) })),
      );
    }
    for (const { links, byId } of sorted.get(port) ?? []) {
      const withSameId = listenerOf(one) ? byId.get(idOf(one)) : undefined;
      const rival = (claimsClash(one, links[0] as Placed) ? links : withSameId)?.find(passes);
      if (rival) return rival;
    }
    return undefined;
  };
}
