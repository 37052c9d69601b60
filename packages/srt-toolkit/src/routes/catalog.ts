import type { Database } from "../storage/tables.ts";
import { loadRoutes } from "./store.ts";

export interface CatalogEntry {
  id: string;
  name: string;
  endpoints: { id: string; name: string }[];
}

/** The names of every stored route and endpoint, for reports, alerts and metrics. */
export async function loadCatalog(db: Database): Promise<CatalogEntry[]> {
  return (await loadRoutes(db)).map(({ id, settings, endpoints }) => ({
    id,
    name: settings.name,
    endpoints: endpoints.map(({ id, kind, position, settings }) => ({
      id,
      name: settings.name ?? `${kind} ${position}`,
    })),
  }));
}
