import type { RouteSummary } from "@patchbay/srt-toolkit";

export interface Filter {
  name: string;
  tag: string;
}

const byName = new Intl.Collator(undefined, { numeric: true });

/** Without case or accents, as people type a search. */
const plain = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** The routes whose name holds every word typed, and which have the tag, in order of name. */
export function filterRoutes(routes: RouteSummary[], { name, tag }: Filter): RouteSummary[] {
  const words = plain(name).split(/\s+/);
  return routes
    .filter((route) => words.every((word) => plain(route.name).includes(word)))
    .filter((route) => !tag || route.tags.includes(tag))
    .sort((a, b) => byName.compare(a.name, b.name) || byName.compare(a.route_id, b.route_id));
}

export function tagsOf(routes: RouteSummary[]): string[] {
  return [...new Set(routes.flatMap(({ tags }) => tags))].sort(byName.compare);
}
