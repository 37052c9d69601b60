import { ControlError, commandRunner, type Route } from "@patchbay/srt-control";
import { controlTables, loadConfig, type NetworkOptions } from "@patchbay/srt-control/placement";
import { writeAudit } from "@patchbay/srt-history";
import { ToolRegistry, type ToolSource } from "@patchbay/tool-registry";
import type { Kysely } from "kysely";
import { applyTool } from "./bulk/tools.ts";
import { hasTag } from "./define/names.ts";
import { exportedRoutes } from "./files/export.ts";
import { toYaml } from "./files/to-yaml.ts";
import { auditEntry } from "./hydra/audit.ts";
import { errorEnvelopes } from "./hydra/envelope.ts";
import { connected } from "./tools/tools.ts";

/** Every route in a database, with its secrets. */
export async function storedRoutes<Schema>(db: Kysely<Schema>): Promise<Route[]> {
  return [...(await loadConfig(controlTables(db))).routes.values()];
}

/** The text of a file with a database's routes, or those of one tag. It holds no secret. */
export async function exportStoredRoutes<Schema>(db: Kysely<Schema>, { tag }: { tag?: string } = {}) {
  const all = await storedRoutes(db);
  const routes = all.filter((route) => hasTag(route, tag));
  if (tag && routes.length === 0)
    throw new ControlError("not_found", `No route has the tag ${JSON.stringify(tag)}.`);
  return toYaml(exportedRoutes(routes, all));
}

/** `apply_routes` on a database that no gateway is running on. */
export function storedTools<Schema>(db: Kysely<Schema>, network: NetworkOptions): Pick<ToolSource, "invoke"> {
  const run = commandRunner({ ...network, db, audit: (trx, change) => writeAudit(trx, auditEntry(change)) });
  const tool = connected(applyTool({ run }), { findRouteId: async () => undefined });
  return new ToolRegistry([tool]).use(errorEnvelopes);
}
