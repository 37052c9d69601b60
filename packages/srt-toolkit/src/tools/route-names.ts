import { type Actor, type Control, hasAccess, InvalidError, TAKEN } from "@patchbay/srt-control";
import { folded } from "../define/names.ts";

/**
 * A person is asked about routes by name alone, so may not give two the same. A program may, as in HydraSRT: it has
 * their ids.
 */
export async function assertNameIsFree(
  control: Control,
  actor: Actor | undefined,
  { name, routeId }: { name: string | null | undefined; routeId?: string },
): Promise<void> {
  if (!name || !hasAccess(actor, "person")) return;
  const namesakes = (await control.views(actor)).filter(({ route }) => folded(route.name) === folded(name));
  if (namesakes.length > 0 && !namesakes.some(({ route }) => route.id === routeId))
    throw new InvalidError({ field: "name", message: TAKEN, hint: "another route has this name" });
}
