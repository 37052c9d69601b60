import { BLANK, groupBy, type Mistake, type Route, TAKEN } from "@patchbay/srt-control";
import { folded, hasTag } from "../define/names.ts";
import type { ListedRoute } from "./read-list.ts";

type Refusal = Pick<Mistake, "message" | "hint">;

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/**
 * The listed routes that share a name, are told apart by their ids as in an export, and are not stored yet. Each is
 * created with its id, to be found by it next time.
 */
export function newNamesakes(listed: ListedRoute[], routes: Route[]): Set<ListedRoute> {
  const [byName, byId] = [groupBy(routes, ({ name }) => folded(name)), groupBy(listed, ({ id }) => id)];
  const taken = new Set<unknown>(routes.map(({ id }) => id));
  const hasOwnId = ({ id }: ListedRoute) =>
    typeof id === "string" && UUID.test(id) && byId.get(id)?.length === 1;
  return new Set(
    [...groupBy(listed, ({ name }) => folded(name))].flatMap(([name, alike]) => {
      const areAllListed = (byName.get(name) ?? []).every(({ id }) => byId.has(id));
      const areToldApart = name && alike.length > 1 && alike.every(hasOwnId) && areAllListed;
      return areToldApart ? alike.filter(({ id }) => !taken.has(id)) : [];
    }),
  );
}

/**
 * The stored route that each listed one is, or undefined for a new one. One whose name is wrong is left out. A name
 * matches loosely only if no route has it exactly, and an id only chooses among routes of that name.
 */
export function matchRoutes(
  listed: ListedRoute[],
  routes: Route[],
  tag: string | undefined,
  mistakes: Mistake[],
  namesakes: Set<ListedRoute>,
): Map<ListedRoute, Route | undefined> {
  const byName = groupBy(routes, ({ name }) => folded(name));

  function find({ id, name }: ListedRoute): Route | Refusal | undefined {
    if (!name) return { message: BLANK };
    const alike = byName.get(folded(name)) ?? [];
    const tagged = alike.filter((route) => hasTag(route, tag));
    // Two productions may each have a "Camera 1", and neither may take over the other's.
    if (alike.length > 0 && tagged.length === 0)
      return {
        message: TAKEN,
        hint: `a route without the tag ${JSON.stringify(tag)} has it. Choose another, or give that route the tag first`,
      };
    const narrowed = [
      tagged.filter((one) => one.id === id),
      tagged.filter((one) => one.name === name),
      tagged,
    ];
    const found = narrowed.find((some) => some.length > 0) ?? [];
    if (found.length <= 1) return found[0];
    const ids = found.slice(0, 10).map((one) => one.id);
    return { message: "belongs to several routes", hint: `say which with id: ${ids.join(", ")}` };
  }

  const matches = new Map<ListedRoute, Route | undefined>();
  const firsts = new Map<Route | string, ListedRoute>();
  for (const one of listed) {
    if (namesakes.has(one)) {
      matches.set(one, undefined);
      continue;
    }
    const found = find(one);
    const refuse = (why: Refusal) => mistakes.push({ field: `${one.path}.name`, ...why });
    if (found && "message" in found) {
      refuse(found);
      continue;
    }
    const first = firsts.get(found ?? folded(one.name));
    if (first) {
      refuse({ message: "is listed twice", hint: `${first.path} has it too. Case and spaces do not count` });
      continue;
    }
    firsts.set(found ?? folded(one.name), one);
    matches.set(one, found);
  }
  return matches;
}
