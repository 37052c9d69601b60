import type { Tool, ToolContext } from "@patchbay/tool-registry";
import { type TSchema, Type } from "@sinclair/typebox";
import { Network } from "../interfaces/network.ts";
import { endpointRecords } from "../routes/record.ts";
import { MAX_SOURCES } from "../routes/schema.ts";
import { endpointsOf, findRoute, requireEndpoint } from "../routes/store.ts";
import { editRoute } from "../runtime/edit.ts";
import { assertOpened } from "../runtime/opened.ts";
import { loadView, type Services, viewOf } from "../services.ts";
import { defineSrtTool } from "../tools/define-srt-tool.ts";
import { Id, undescribed } from "../tools/fields.ts";
import { changedFields } from "../tools/patch.ts";
import { tidyArgument } from "../tools/raw-input.ts";
import { checkTopology } from "../topology/check.ts";
import { deleteEndpoint, newEndpoint, patchedEndpoint, reorderSources, updateEndpoint } from "./endpoints.ts";
import { tidyEndpoint } from "./input.ts";
import { endpointRecord } from "./record.ts";
import {
  DestinationInput,
  type Endpoint,
  type EndpointKind,
  type EndpointPatch,
  SourceInput,
} from "./schema.ts";
import { saveEndpoint } from "./store.ts";

const KINDS = {
  source: {
    schema: SourceInput,
    order: "by position; the first is the primary",
    create:
      'Add an input to a route; a second one is a hot backup. For an encoder that dials in: {"schema":"SRT","mode":"listener","localaddress":"0.0.0.0","localport":9000}.',
  },
  destination: {
    schema: DestinationInput,
    order: "newest first",
    create:
      'Add an output to a route. For players that dial in: {"schema":"SRT","mode":"listener","localaddress":"0.0.0.0","localport":9001}. To push: {"schema":"SRT","mode":"caller","address":"HOST","port":9000}.',
  },
};

const fieldsOf = ({ settings, position }: Endpoint) => ({ ...settings, position });

/** The five tools that sources and destinations each have. They differ only in names and schema. */
export function endpointTools(services: Services, kind: EndpointKind): Tool[] {
  const { schema, order, create } = KINDS[kind];
  const toolset = `${kind}s` as const;
  const idKey = `${kind}_id`;
  const prepare = tidyArgument(kind, tidyEndpoint);
  // These two arguments are named after the kind, so the types do not know them.
  const idInput: object = { [idKey]: Id };
  const recordInput = (record: TSchema): object => ({ [kind]: record });
  const idIn = (args: Record<string, unknown>) => args[idKey] as string;
  const patchIn = (args: Record<string, unknown>) => args[kind] as EndpointPatch;

  async function answer(routeId: string, id: string, { caller }: ToolContext) {
    const view = await loadView(services, routeId, caller);
    return { data: endpointRecord(requireEndpoint(view.route, kind, id), view) };
  }

  return [
    defineSrtTool({
      name: `list_${kind}s`,
      toolset,
      description: `List a route's ${kind}s, ${order}. "state" tells whether each is waiting, connected or flowing.`,
      access: "read",
      input: { route_id: Id },
      async handler({ route_id }, { caller }) {
        const route = await findRoute(services.db, route_id);
        return { data: route ? endpointRecords(kind, viewOf(services, route, caller)) : [] };
      },
    }),
    defineSrtTool({
      name: `get_${kind}`,
      toolset,
      description: `Get one ${kind} of a route.`,
      access: "read",
      input: { route_id: Id, ...idInput },
      handler: (args, context) => answer(args.route_id, idIn(args), context),
    }),
    defineSrtTool({
      name: `create_${kind}`,
      toolset,
      description: `${create} It applies at once on a running route.`,
      access: "admin",
      effects: { network: true },
      input: { route_id: Id, ...recordInput(schema) },
      prepare,
      async handler(args, context) {
        const created = await editRoute(services, context, args.route_id, async (trx, route) => {
          const siblings = endpointsOf(route, kind);
          const endpoint = newEndpoint({ routeId: route.id, kind, siblings }, patchIn(args));
          await saveEndpoint(trx, endpoint);
          await checkTopology(trx, await Network.load(trx, services), [endpoint]);
          return endpoint;
        });
        assertOpened(services, [created], `It is saved as ${created.id}, and keeps trying.`);
        const audit = { [idKey]: created.id, [kind]: created.settings };
        return { ...(await answer(args.route_id, created.id, context)), audit };
      },
    }),
    defineSrtTool({
      name: `update_${kind}`,
      toolset,
      description: `Change a ${kind}. On air, a new address, latency or passphrase reconnects it, and nothing else.`,
      access: "admin",
      effects: { destructive: true, idempotent: true, network: true },
      input: {
        route_id: Id,
        ...idInput,
        ...recordInput(
          undescribed(schema, `Fields as for create_${kind}. Those left out stay; null resets one.`),
        ),
      },
      prepare,
      async handler(args, context) {
        const { stored, updated } = await editRoute(services, context, args.route_id, async (trx, route) => {
          const stored = requireEndpoint(route, kind, idIn(args));
          const updated = patchedEndpoint(route, stored, patchIn(args));
          if (updated !== stored) {
            await updateEndpoint(trx, route, updated);
            await checkTopology(trx, await Network.load(trx, services), [updated]);
          }
          return { stored, updated };
        });
        assertOpened(services, [updated], "The change is saved, and it keeps trying.");
        const audit = { [kind]: changedFields(fieldsOf(stored), fieldsOf(updated)) };
        return { ...(await answer(args.route_id, stored.id, context)), audit };
      },
    }),
    defineSrtTool({
      name: `delete_${kind}`,
      toolset,
      description: `Delete a ${kind}, closing its connections. The route's other endpoints go on.`,
      access: "admin",
      effects: { destructive: true, idempotent: true, network: true },
      input: { route_id: Id, ...idInput },
      async handler(args, context) {
        await editRoute(services, context, args.route_id, (trx, route) =>
          deleteEndpoint(trx, route, requireEndpoint(route, kind, idIn(args))),
        );
        return { data: { deleted: true, route_id: args.route_id, [idKey]: idIn(args) } };
      },
    }),
  ];
}

export function reorderSourcesTool(services: Services): Tool {
  return defineSrtTool({
    name: "reorder_sources",
    toolset: "sources",
    description: "Set a route's failover order. Give all its source ids; the first becomes the primary.",
    access: "admin",
    effects: { idempotent: true },
    input: { route_id: Id, source_ids: Type.Array(Id, { maxItems: MAX_SOURCES }) },
    async handler({ route_id, source_ids }, context) {
      await editRoute(services, context, route_id, (trx, route) => reorderSources(trx, route, source_ids));
      return { data: endpointRecords("source", await loadView(services, route_id, context.caller)) };
    },
  });
}
