import type { Kysely } from "kysely";
import type { Database } from "../storage/tables.ts";
import { saveSettings } from "./routes.ts";
import { loadRoutes } from "./store.ts";

/** Clears a route's `protected` flag, for a person at the command line. A running gateway sees it at once. */
export function clearProtection<Schema>(
  db: Kysely<Schema>,
  idOrName: string,
): Promise<{ id: string; name: string }> {
  return (db as unknown as Database).transaction().execute(async (trx) => {
    const wanted = idOrName.trim();
    const matches = (await loadRoutes(trx)).filter(
      ({ id, settings }) => id === wanted || settings.name === wanted,
    );
    const [route] = matches;
    if (!route) throw new Error(`No route has the id or name ${JSON.stringify(wanted)}.`);
    if (matches.length > 1) {
      const ids = matches.map(({ id }) => id).join(", ");
      throw new Error(`Several routes are named ${JSON.stringify(wanted)}. Give one of their ids: ${ids}`);
    }
    await saveSettings(trx, route.id, { ...route.settings, protected: false });
    return { id: route.id, name: route.settings.name };
  });
}
