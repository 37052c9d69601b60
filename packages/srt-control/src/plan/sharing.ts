import { listenerPicker, type SrtListenerSpec, sharingObstacle } from "@patchbay/srt-engine";
import type { Resolved } from "../kinds/shared/link-type.ts";
import { canonicalHost } from "../network/hosts.ts";

export const listenerOf = ({ spec }: Resolved): SrtListenerSpec | undefined =>
  spec.protocol === "srt" && spec.mode === "listener" ? spec : undefined;

/** The same for all listeners that share a port, and undefined for any other link. */
function portKey(link: Resolved): string | undefined {
  const bind = listenerOf(link)?.bind;
  return bind && `${canonicalHost(bind.host)} ${bind.port}`;
}

/** What keeps two links that need the same port from sharing it. */
export function whyNotShared(one: Resolved, other: Resolved) {
  const [mine, theirs] = [listenerOf(one), listenerOf(other)];
  if (!mine || !theirs) return "kind";
  return sharingObstacle(mine, theirs) ?? (portKey(one) === portKey(other) ? undefined : "address");
}

/** Of the links that a dialling one aims at, those that it would reach. Among listeners, its stream id picks one. */
export function reachedBy<Link extends Resolved>({ spec }: Resolved, aimedAt: Link[]): Link[] {
  const listeners = aimedAt
    .filter(listenerOf)
    .map((link) => ({ link, streamId: listenerOf(link)?.streamId }));
  if (listeners.length === 0) return aimedAt;
  const picked = listenerPicker(listeners)(spec.protocol === "srt" ? spec.streamId : undefined);
  return aimedAt.filter((link) => !listenerOf(link) || link === picked?.link);
}

/** A listener can get another's callers only if that one's id has all of these. A plain id is in no other. */
export const partsOf = (streamId = "") =>
  streamId.startsWith("#!::") ? streamId.slice(4).split(",") : [streamId];

const indexes = new WeakMap<object, Map<string, string[]>>();

/** The ids on each port, by each of their parts. Every id has the empty part. */
function indexOf(placed: Map<string, Resolved>): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const link of placed.values()) {
    const id = listenerOf(link)?.streamId;
    for (const part of id ? new Set(["", ...partsOf(id)]) : []) {
      const key = `${portKey(link)} ${part}`;
      if (!index.get(key)?.push(id as string)) index.set(key, [id as string]);
    }
  }
  indexes.set(placed, index);
  return index;
}

/**
 * The ids of the sharers, running or not, whose callers a listener might otherwise take. Without them a camera whose
 * own route is stopped, or not yet restored after a crash, would go on air in another.
 */
export function otherStreamIds(link: Resolved, placed: Map<string, Resolved>): string[] {
  const listener = listenerOf(link);
  if (!listener) return [];
  const index = indexes.get(placed) ?? indexOf(placed);
  const [fewest = []] = partsOf(listener.streamId)
    .map((part) => index.get(`${portKey(link)} ${part}`) ?? [])
    .sort((a, b) => a.length - b.length);
  return fewest.filter((id) => id !== listener.streamId).sort();
}

const pickers = new WeakMap<string[], (streamId: string | null) => unknown>();

/** Whether a listener on this one's port, running or not, has the id that a caller sent. */
export function isIdOnPort(streamId: string | null, link: Resolved, placed: Map<string, Resolved>): boolean {
  const ids = (indexes.get(placed) ?? indexOf(placed)).get(`${portKey(link)} `) ?? [];
  const pick = pickers.get(ids) ?? listenerPicker(ids.map((id) => ({ streamId: id })));
  pickers.set(ids, pick);
  return pick(streamId) !== undefined;
}
