import { isDeepStrictEqual } from "node:util";
import { type ToolContext, ToolError } from "@patchbay/tool-registry";
import { type Endpoint, endpointLabel } from "../endpoints/schema.ts";
import { endpointSpec, trySpec } from "../endpoints/spec.ts";
import { loadRoutes } from "../routes/store.ts";
import { editRoutes } from "../runtime/edit.ts";
import type { Services } from "../services.ts";
import type { Database } from "../storage/tables.ts";
import { FieldError } from "../tools/errors.ts";
import { checkTopology } from "../topology/check.ts";
import { Network } from "./network.ts";

const namesInterface = ({ settings }: Endpoint) =>
  Boolean(settings.interface_sys_name ?? settings.multicast_iface);

/** Changes aliases. Endpoints that use one follow it, so the change is checked and guarded as their edit. */
export function editAliases<Result>(
  services: Services,
  context: ToolContext,
  changeAliases: (trx: Database) => Promise<Result>,
): Promise<Result> {
  return editRoutes(services, context, {
    select: async (trx) => (await loadRoutes(trx)).filter((route) => route.endpoints.some(namesInterface)),
    async change(trx, routes) {
      const before = await Network.load(trx, services);
      const result = await changeAliases(trx);
      const after = await Network.load(trx, services);

      const moved = routes.flatMap((route) =>
        route.endpoints.filter(namesInterface).filter((endpoint) => {
          const [was, is] = [before, after].map((network) => trySpec(() => endpointSpec(endpoint, network)));
          if (!(is instanceof FieldError)) return !isDeepStrictEqual(was, is);
          if (was instanceof FieldError) return false;
          const user = `${endpointLabel(endpoint)} of route ${JSON.stringify(route.settings.name)}`;
          throw new ToolError(`The ${user} uses this interface. Change that endpoint first.`);
        }),
      );
      await checkTopology(trx, after, moved);
      return result;
    },
  });
}
