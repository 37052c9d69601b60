import {
  canonicalHost,
  type Endpoint,
  groupBy,
  type Link,
  type LinkDraft,
  maskSecrets,
  REDACTED,
} from "@patchbay/srt-control";
import { folded } from "../define/names.ts";
import type { ListedEndpoint } from "./read-list.ts";

/** Where a link listens or whom it dials, with its stream id or key. */
function addressOf({
  type,
  peerHost,
  listenHost,
  peerPort,
  listenPort,
  streamId,
  path,
  location,
}: LinkDraft) {
  const host = peerHost ?? listenHost;
  const parts = [host && canonicalHost(host), peerPort ?? listenPort, streamId, path, location];
  return parts.slice(1).some(Boolean) ? JSON.stringify([type, ...parts]) : undefined;
}

/** The same without what a record may mask, or leave out. */
function placeOf(link: LinkDraft): string {
  const masked = maskSecrets(link as Link, { actor: undefined });
  return addressOf({ ...masked, streamId: undefined, listenHost: undefined }) ?? link.type;
}

const namesItsStream = ({ streamId, path, location }: LinkDraft) =>
  [streamId, path, location].some((secret) => secret && !secret.includes(REDACTED));

export const hasFarEnd = ({ peerHost, location }: LinkDraft): boolean => Boolean(peerHost ?? location);

/**
 * Pairs a route's listed sources, or destinations, with its stored ones: by id, by name, by address, and then in order.
 * `isWhole` says that the list is meant to have them all, so that one which is left over was changed, not added.
 */
export function matchEndpoints(
  listed: ListedEndpoint[],
  stored: Endpoint[],
  isWhole: boolean,
): Map<ListedEndpoint, Endpoint> {
  const pairs = new Map<ListedEndpoint, Endpoint>();
  const unpaired = new Set(stored);
  function pair(one: ListedEndpoint, endpoint: Endpoint | undefined): void {
    if (!endpoint) return;
    pairs.set(one, endpoint);
    unpaired.delete(endpoint);
  }
  const left = () => listed.filter((one) => !pairs.has(one));
  function pairBy(
    ofListed: (one: ListedEndpoint) => unknown,
    ofStored: (endpoint: Endpoint) => unknown,
  ): void {
    const groups = groupBy(left().length > 0 ? unpaired : [], ofStored);
    for (const one of left()) if (ofListed(one)) pair(one, groups.get(ofListed(one))?.shift());
  }

  const named = (address: (link: LinkDraft) => unknown) => (one: ListedEndpoint | Endpoint) =>
    one.name && one.link && address(one.link) && `${folded(one.name)} ${address(one.link)}`;
  const keys: ((one: ListedEndpoint | Endpoint) => unknown)[] = [
    ({ id }) => id,
    // Endpoints may share a name.
    named(addressOf),
    named(placeOf),
    ({ name }) => name,
    ({ name }) => name && folded(name),
    ({ link }) => link && addressOf(link),
  ];
  for (const key of keys) pairBy(key, key);

  // A new name is a new endpoint, unless the list is whole.
  const mayPair = ({ name }: ListedEndpoint) => isWhole || !name;
  const placeOfListed = (one: ListedEndpoint) =>
    mayPair(one) && one.link && !namesItsStream(one.link) && placeOf(one.link);
  pairBy(
    (one) => !one.name && placeOfListed(one) && `${placeOfListed(one)} ${Boolean(one.link?.streamId)}`,
    ({ name, link }) => !name && `${placeOf(link)} ${"streamId" in link}`,
  );
  pairBy(placeOfListed, ({ link }) => placeOf(link));

  function isEditOf({ name, link }: ListedEndpoint, endpoint: Endpoint): boolean {
    if (name && endpoint.name) return false;
    if (endpoint.direction === "source" || !link) return true;
    // Another receiver is another output: pointing this one at it would cut off the first.
    return link.type === endpoint.link.type && (isWhole || !hasFarEnd(link));
  }
  const byPlace = groupBy(left().length > 0 ? unpaired : [], ({ link }) => placeOf(link));
  const atItsPlace = ({ link }: ListedEndpoint) => (link && byPlace.get(placeOf(link))) ?? [];
  for (const candidatesOf of [atItsPlace, () => [...unpaired]])
    for (const one of left().filter(mayPair))
      pair(
        one,
        candidatesOf(one).find((endpoint) => unpaired.has(endpoint) && isEditOf(one, endpoint)),
      );
  return pairs;
}
