import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import {
  attempt,
  DIRECTIONS,
  type Direction,
  type Draft,
  type Endpoint,
  endpointsOf,
  InvalidError,
  MAX_ENDPOINTS,
  type Route,
  type RouteSettings,
  type WantedEndpoint,
} from "@patchbay/srt-control";
import { folded, hasTag } from "../define/names.ts";
import { readUpdate } from "../hydra/patch.ts";
import { FLAT_DEFAULTS, flatRoute, settingsOf } from "../hydra/route.ts";
import { RouteFields } from "../hydra/route-schema.ts";
import { keptScheduleOf } from "../hydra/schedule.ts";
import { type Editing, editEndpoint } from "./edit-endpoint.ts";
import { matchEndpoints } from "./match-endpoints.ts";
import type { Mistakes } from "./mistakes.ts";
import { positionsOf } from "./positions.ts";
import type { ListedEndpoint, ListedRoute } from "./read-list.ts";

export interface Rules extends Omit<Editing, "routeName"> {
  /** Whether the endpoints that a list leaves out are deleted. */
  prune: boolean;
  tag: string | undefined;
  draft: Pick<Draft, "actor" | "tags">;
  mistakes: Mistakes;
}

export interface Match {
  listed: ListedRoute;
  stored: Route | undefined;
  pairs: Map<ListedEndpoint, Endpoint>;
}

export function matchOf(listed: ListedRoute, stored: Route | undefined, isWhole: boolean): Match {
  const pairs = DIRECTIONS.flatMap((direction) => [
    ...matchEndpoints(listed.lists[direction] ?? [], stored ? endpointsOf(stored, direction) : [], isWhole),
  ]);
  return { listed, stored, pairs: new Map(pairs) };
}

/** The call's tag is added. A caller who is limited to tags drops neither another's tag nor its last by omission. */
function tagsOf(
  given: string[],
  stored: Route | undefined,
  { tag, draft: { actor, tags } }: Rules,
): string[] {
  const names = given.map((name) => name.trim().normalize()).filter(Boolean);
  if (tag && !hasTag({ tags: names }, tag)) {
    const known = [...(stored?.tags ?? []), ...[...tags.values()].map(({ name }) => name)];
    names.push(known.find((name) => folded(name) === folded(tag)) ?? tag.trim().normalize());
  }
  const own = actor.tags;
  const hasOwn = names.some((name) => own?.includes(name));
  const staying = own ? (stored?.tags ?? []).filter((name) => !hasOwn || !own.includes(name)) : [];
  return [...new Set([...names, ...staying])].sort();
}

/** The route's own settings, or undefined where they stay as they are. */
function editSettings({ listed, stored }: Match, rules: Rules, notes: string[]): RouteSettings | undefined {
  const was = stored && flatRoute(stored);
  const isMerged = was && !rules.replace;
  const update = readUpdate({
    patch: { ...listed.fields, name: isMerged ? was.name : listed.name },
    clear: listed.clear,
    known: RouteFields.properties,
    stored: isMerged ? was : { protected: was?.protected ?? false },
    ...(isMerged && { defaults: FLAT_DEFAULTS }),
  });
  if (isMerged) notes.push(...update.notes);
  else if (update.merged.protected && !update.given.protected)
    notes.push("It stays protected: leaving that out never clears it.");
  const { schedule, tags = [] } = update.merged;
  const kept = rules.replace && schedule ? keptScheduleOf(schedule, stored?.schedule) : undefined;
  notes.push(...(kept?.notes ?? []));
  const settings = settingsOf(
    { ...update.merged, tags: tagsOf(tags, stored, rules), ...(kept && { schedule: undefined }) },
    stored,
  );
  if (kept) settings.schedule = kept.schedule;
  const asStored = was && { ...was, tags: was.tags.toSorted() };
  return isDeepStrictEqual(flatRoute(settings), asStored) ? undefined : settings;
}

function editList(direction: Direction, { listed, stored, pairs }: Match, rules: Rules, notes: string[]) {
  const { mistakes, replace, prune } = rules;
  const list = listed.lists[direction];
  const paired = new Set(pairs.values());
  const unlisted = stored ? endpointsOf(stored, direction).filter((one) => !paired.has(one)) : [];
  const isTold = list !== undefined || replace;
  const kept = isTold && prune ? [] : unlisted.map((one) => ({ id: one.id, settings: one, stored: one }));
  // An endpoint that is wrong is left out, so that the checks which follow blame nothing on its old port.
  const seats = (list ?? []).flatMap((one) => {
    const old = pairs.get(one);
    const edited =
      one.patch && attempt(() => editEndpoint(direction, one, old, { ...rules, routeName: listed.name }));
    if (edited instanceof InvalidError) mistakes.add(edited.mistakes, one.path);
    if (!edited || edited instanceof InvalidError) return [];
    notes.push(...edited.notes);
    const id = old?.id ?? randomUUID();
    mistakes.place(id, one.path);
    // Beside unlisted ones, one that only its order tells apart must stay where it is, to be found there next time.
    const isPinned = kept.length > 0 && !one.name && Object.keys(one.wishes).length > 0;
    const given = edited.position ?? (isPinned ? old?.position : undefined);
    return [{ id, settings: edited.settings, given, stored: old }];
  });
  if (seats.length + kept.length > MAX_ENDPOINTS[direction]) {
    const message = `must be at most ${MAX_ENDPOINTS[direction]}, with the ${kept.length} that are kept`;
    mistakes.add([{ field: listed.pathOf(`${direction}s`), message }]);
    seats.length = 0;
  }
  const positions = positionsOf(direction, seats, kept);
  const endpoints = [...kept, ...seats].map((seat): WantedEndpoint => {
    const { name, enabled, link, programNumber, annotations } = seat.settings;
    const settings =
      seat.settings === seat.stored ? seat.stored : { name, enabled, link, programNumber, annotations };
    return { ...settings, id: seat.id, direction, position: positions.get(seat) as number };
  });
  return { endpoints, kept: isTold ? kept.map((seat) => seat.stored) : [] };
}

/** What a listed route is to be. What is wrong with it goes to the mistakes, and the rest is still worked out. */
export function editRoute(match: Match, rules: Rules) {
  const notes: string[] = [];
  const settings = match.listed.fields && attempt(() => editSettings(match, rules, notes));
  if (settings instanceof InvalidError)
    rules.mistakes.add(settings.mistakes.map((one) => ({ ...one, field: match.listed.pathOf(one.field) })));
  const lists = DIRECTIONS.map((direction) => editList(direction, match, rules, notes));
  return {
    settings: settings instanceof InvalidError ? undefined : settings,
    endpoints: lists.flatMap(({ endpoints }) => endpoints),
    /** Those that a list left out, and that were not pruned. */
    kept: lists.flatMap(({ kept }) => kept),
    notes: [...new Set(notes)],
  };
}
