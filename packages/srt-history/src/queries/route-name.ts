import { HistoryError } from "../failures/history-error.ts";
import type { Records } from "./records.ts";

/** The name of a route, deleted or not. A wrong id is refused, as its empty report would read as a quiet night. */
export async function recordedRouteName({ names, own }: Records, routeId: string): Promise<string> {
  const name = (await names.lookUp([routeId]))(routeId);
  if (name === null || own?.has(routeId) === false) throw new HistoryError("Not found", "not_found");
  return name;
}
