import type { Rights } from "../me.ts";

const lacking = (tags: string[], others: string[]) => tags.filter((tag) => !others.includes(tag));

function isSameLimit(one: Rights["tags"], other: Rights["tags"]): boolean {
  return one && other ? lacking(one, other).length + lacking(other, one).length === 0 : one === other;
}

export const isSameRights = (one: Rights, other: Rights) =>
  one.role === other.role && isSameLimit(one.tags, other.tags);

/** Only what was changed from `seen` to `wanted`, so that what someone else has stored meanwhile, in `now`, stays. */
export function rightsUpdate(seen: Rights, wanted: Rights, now: Rights) {
  const user = wanted.role === seen.role ? {} : { role: wanted.role };
  if (isSameLimit(seen.tags, wanted.tags)) return { user };
  if (!wanted.tags) return { user, clear: ["tags"] };
  if (!seen.tags || !now.tags) return { user: { ...user, tags: wanted.tags } };
  const kept = lacking(now.tags, lacking(seen.tags, wanted.tags));
  return { user: { ...user, tags: [...new Set([...kept, ...lacking(wanted.tags, seen.tags)])].sort() } };
}
