import type { Archive } from "../history/queries/archive.ts";
import { found } from "../tools/errors.ts";

/** The name of a route, deleted or not. A wrong id is refused, as its empty report would read as a quiet night. */
export async function recordedRouteName({ names }: Archive, routeId: string): Promise<string> {
  return found((await names.lookUp([routeId])).get(routeId));
}
