import { isDeepStrictEqual } from "node:util";
import { assertNone, found, type Mistake } from "../model/control-error.ts";
import type { Endpoint, EndpointSettings } from "../model/route.ts";
import type { Command, Edit } from "./command.ts";
import { edited, endpointMistakes, newEndpoint, withEndpoints } from "./endpoints.ts";

export type WantedEndpoint = EndpointSettings & Pick<Endpoint, "id" | "direction" | "position">;

/** Gives a route these endpoints and no others, in one step, so that two can trade places. It has a part for each change. */
export function setEndpoints(routeId: string, wanted: WantedEndpoint[]): Command {
  return ({ routes }) => {
    const route = found(routes.get(routeId));
    const gone = new Map(route.endpoints.map((one) => [one.id, one]));
    const parts: Edit[] = [];
    const say = (verb: string, { direction, id }: WantedEndpoint) =>
      parts.push({ action: `${verb}_${direction}`, routeId, endpointId: id });

    const seats = new Map<string, Endpoint>();
    const mistakes: Mistake[] = [];
    const endpoints = wanted.map((one) => {
      const stored = gone.get(one.id);
      gone.delete(one.id);
      const merged = stored
        ? { ...stored, ...one }
        : newEndpoint({ routeId, direction: one.direction, siblings: [] }, one);
      const endpoint = stored && (isDeepStrictEqual(merged, stored) ? stored : edited(merged));
      if (!stored || endpoint !== stored) say(stored ? "update" : "create", one);
      const seat = `${one.direction} ${one.position}`;
      mistakes.push(...endpointMistakes(merged, [stored ?? [], seats.get(seat) ?? []].flat()));
      seats.set(seat, merged);
      return endpoint ?? merged;
    });
    assertNone(mistakes);
    for (const one of gone.values()) say("delete", one);
    if (parts.length > 0) routes.set(routeId, withEndpoints(route, endpoints));
    return { action: "set_endpoints", routeId, parts };
  };
}
