import {
  commands,
  DIRECTIONS,
  type Draft,
  type Edit,
  type Endpoint,
  partsOf,
  ROUTE_DEFAULTS,
  type Route,
} from "@patchbay/srt-control";
import { hasTag } from "../define/names.ts";
import { ownPortOf } from "./edit-endpoint.ts";
import { editRoute, type Match, matchOf, type Rules } from "./edit-route.ts";
import { matchRoutes, newNamesakes } from "./match-routes.ts";
import type { Mistakes } from "./mistakes.ts";
import { type PortPicker, portsOf } from "./port-picker.ts";
import type { ListedRoute } from "./read-list.ts";

export interface ApplyOptions {
  replace: boolean;
  prune: "endpoints" | "all" | undefined;
  tag: string | undefined;
  start: boolean;
}

export interface Outcome {
  routeId: string;
  kept: Endpoint[];
  notes: string[];
}

export const namedPorts = (listed: ListedRoute[]): number[] =>
  listed.flatMap(({ lists }) =>
    DIRECTIONS.flatMap(
      (direction) => lists[direction]?.flatMap(({ link }) => (link ? portsOf(link) : [])) ?? [],
    ),
  );

/** A list that is applied again with one more camera puts it on the port that the others were given. */
export function portPicking(matches: Match[], picker: PortPicker): Rules["pickPort"] {
  const pairs = matches.flatMap((match) => [...match.pairs]);
  const sharer = pairs.find(
    ([{ wishes, clear }]) => wishes.port?.isShared && !clear.join().includes("port"),
  )?.[1];
  let shared = sharer && ownPortOf(sharer.link);
  return (isShared) => {
    if (!isShared) return picker.next();
    shared ??= picker.next();
    return shared;
  };
}

/** Edits a draft so that it has the listed routes. Each step is an ordinary command, with its own audit row. */
export function applyList(
  listed: ListedRoute[],
  { replace, prune, tag, start }: ApplyOptions,
  { draft, picker, mistakes }: { draft: Draft; picker: PortPicker; mistakes: Mistakes },
) {
  const routes = [...draft.routes.values()];
  // An id may be that of a deleted route, whose history a caller with a limit must not come by.
  const namesakes = newNamesakes(draft.actor.tags ? [] : listed, routes);
  const found = matchRoutes(listed, routes, tag, mistakes.all, namesakes);
  const matches = [...found].map(([one, stored]) => matchOf(one, stored, replace || prune !== undefined));
  const rules = {
    replace,
    prune: prune !== undefined,
    tag,
    draft,
    mistakes,
    pickPort: portPicking(matches, picker),
  };
  const parts: Edit[] = [];

  const outcomes = matches.flatMap((match): Outcome[] => {
    const { path, name } = match.listed;
    const { settings, endpoints, kept, notes } = editRoute(match, rules);
    const step = (command: (draft: Draft) => Edit) => {
      const edit = mistakes.noting(path, () => command(draft));
      if (edit) parts.push(...partsOf(edit));
      return edit;
    };
    let routeId = match.stored?.id;
    if (routeId) {
      if (settings) step(commands.updateRoute(routeId, () => settings));
      step(commands.setEndpoints(routeId, endpoints));
    } else {
      const [sources, destinations] = DIRECTIONS.map((way) =>
        endpoints.filter(({ direction }) => direction === way),
      );
      const id = namesakes.has(match.listed) ? String(match.listed.id) : undefined;
      routeId = step(
        commands.createRoute({ ...(settings ?? { ...ROUTE_DEFAULTS, name }), sources, destinations }, id),
      )?.routeId;
      // Outside its window it would go to air unasked, or take the output of the route whose turn it is.
      const isScheduled = settings?.schedule !== undefined;
      if (start && isScheduled) notes.push("Its schedule decides when it starts.");
      // With a source missing for its mistakes, that it has none would be no news.
      if (routeId && start && !isScheduled && mistakes.all.length === 0) step(commands.startRoute(routeId));
    }
    if (!routeId) return [];
    mistakes.place(routeId, path);
    return [{ routeId, kept, notes }];
  });

  const matched = new Set<Route | undefined>(found.values());
  const unlisted = routes.filter((route) => !matched.has(route) && hasTag(route, tag));
  for (const route of prune === "all" ? unlisted : []) {
    // Nobody named it, so the user is asked even if it is stopped.
    const interrupts = { route, effect: "delete it", noticed: true };
    parts.push({ ...commands.deleteRoute(route.id)(draft), interrupts });
  }
  picker.done();
  return { parts, outcomes, unlisted };
}
