import {
  type Caller,
  defineResource,
  defineResourceTemplate,
  type Resource,
  type ResourceTemplate,
  type ToolContext,
} from "@patchbay/tool-registry";
import { routeRecord } from "../hydra/route.ts";
import { fleetHealth, type HealthParts, pagedHealth } from "../tools/health.ts";

const shared = { mimeType: "application/json", scopes: ["read"] };

/** A resource has no pages, so one that is cut says which tool has them. */
const withNotes = ({ data, meta }: { data: object; meta?: object }) =>
  JSON.stringify(
    meta ? { ...data, meta, notes: ["get_fleet_health and get_route_health have the further pages."] } : data,
  );

/** Routes and their health, for a user to attach to a conversation. */
export function routeResources(parts: HealthParts): (Resource | ResourceTemplate)[] {
  const { control } = parts;
  const viewOf = async (idOrName: string, caller: Caller | undefined) =>
    (await control.views(caller, (await control.findRouteId(idOrName, caller)) ?? ""))[0];
  const listed =
    (suffix: string) =>
    async ({ caller }: ToolContext) =>
      (await control.views(caller)).map(({ route: { id, name } }) => ({
        uri: `patchbay://routes/${id}${suffix}`,
        name: name + suffix,
      }));
  const complete = {
    route_id: async (typed: string, { caller }: ToolContext) =>
      (await control.views(caller)).map(({ route }) => route.id).filter((id) => id.startsWith(typed)),
  };
  return [
    defineResource({
      ...shared,
      uri: "patchbay://routes",
      name: "routes",
      description: "Every route with its health and findings, worst first.",
      read: async ({ caller }) => withNotes(await fleetHealth(parts, caller)),
    }),
    defineResourceTemplate({
      ...shared,
      uriTemplate: "patchbay://routes/{route_id}",
      name: "route",
      description: "A route with its sources and destinations.",
      list: listed(""),
      complete,
      async read({ route_id }, { caller }) {
        const view = await viewOf(route_id, caller);
        return view && JSON.stringify(routeRecord(view));
      },
    }),
    defineResourceTemplate({
      ...shared,
      uriTemplate: "patchbay://routes/{route_id}/health",
      name: "route_health",
      description: "A route's live state and findings.",
      list: listed("/health"),
      complete,
      async read({ route_id }, { caller }) {
        const view = await viewOf(route_id, caller);
        return view && withNotes(pagedHealth(control.health(view)));
      },
    }),
  ];
}
