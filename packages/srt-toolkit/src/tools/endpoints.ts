import {
  type Applied,
  type Control,
  commands,
  type Direction,
  MAX_ENDPOINTS,
  type RouteView,
  requireEndpoint,
} from "@patchbay/srt-control";
import type { Tool } from "@patchbay/tool-registry";
import { type TSchema, Type } from "@sinclair/typebox";
import { defineSrtTool, requestOf } from "../define/define-srt-tool.ts";
import { Id, record, undescribed } from "../define/fields.ts";
import { asIs, PAGING, pageOf } from "../define/paging.ts";
import { pendingNotes } from "../define/pending.ts";
import { endpointRecord, endpointRecords, flatOf } from "../hydra/endpoint.ts";
import { tidyEndpoint, valueMistakes } from "../hydra/endpoint-input.ts";
import { applyPatch } from "../hydra/endpoint-patch.ts";
import { ENDPOINT_INPUTS, type EndpointPatch, LOCK_VERSION } from "../hydra/endpoint-schema.ts";
import { prepareRecord } from "../hydra/envelope.ts";
import { CLEAR } from "../hydra/patch.ts";
import { onCurrentLists, SEEN } from "../hydra/seen-lists.ts";
import { viewAfter } from "./routes.ts";

const WORDS = {
  source: {
    order: "by position; the first is the primary",
    create:
      'Add an input to a route; a second one is a hot backup. For an encoder that dials in: {"schema":"SRT","mode":"listener","localaddress":"0.0.0.0","localport":9000}.',
  },
  destination: {
    order: "newest first",
    create:
      'Add an output to a route. For players that dial in: {"schema":"SRT","mode":"listener","localaddress":"0.0.0.0","localport":9001}. To push: {"schema":"SRT","mode":"caller","address":"HOST","port":9000}.',
  },
};

/** The five tools that sources and destinations each have. They differ only in names and schema. */
export function endpointTools(control: Control, direction: Direction): Tool[] {
  const { order, create } = WORDS[direction];
  const toolset = `${direction}s` as const;
  const idKey = `${direction}_id`;
  const newSchema = ENDPOINT_INPUTS[direction];
  const updateSchema = undescribed(
    record({ ...newSchema.properties, ...LOCK_VERSION }),
    `Fields as for create_${direction}. Those left out, null or empty stay. A stale lock_version is refused.`,
  );
  const prepare = (schema: TSchema) =>
    prepareRecord(direction, schema, {
      tidy: (raw) => tidyEndpoint(raw, { direction, keepVersion: schema === updateSchema }),
      mistakesIn: (raw) => valueMistakes(direction, raw),
    });
  // These two arguments are named after the direction, so the types do not know them.
  const idInput: object = { [idKey]: Id };
  const recordInput = (schema: TSchema): object => ({ [direction]: schema });
  const refIn = (args: Record<string, unknown>) => ({
    routeId: args.route_id as string,
    direction,
    id: args[idKey] as string,
  });
  const patchIn = (args: Record<string, unknown>) => args[direction] as EndpointPatch;

  const recordOf = (view: RouteView, id = "") =>
    endpointRecord(requireEndpoint(view.route, direction, id), view);
  const answer = (applied: Applied, notes: string[]) => ({
    data: recordOf(viewAfter(control, applied), applied.endpointId),
    notes: [...notes, ...pendingNotes(applied)],
  });

  return [
    defineSrtTool({
      name: `list_${direction}s`,
      toolset,
      description: `List a route's ${direction}s, ${order}. "state" tells whether each is waiting, connected or flowing.`,
      access: "read",
      input: { route_id: Id, ...PAGING },
      async handler({ route_id, ...paging }, { caller }) {
        const views = await control.views(caller, route_id);
        const { data, told } = pageOf(
          views.flatMap((view) => endpointRecords(direction, view)),
          asIs,
          paging,
        );
        return { data, ...told };
      },
    }),
    defineSrtTool({
      name: `get_${direction}`,
      toolset,
      description: `Get one ${direction} of a route.`,
      access: "read",
      input: { route_id: Id, ...idInput },
      handler: async (args, { caller }) => ({
        data: recordOf(await control.view(args.route_id, caller), refIn(args).id),
      }),
    }),
    defineSrtTool({
      name: `create_${direction}`,
      toolset,
      description: `${create} It applies at once on a running route.`,
      access: "admin",
      effects: { network: true },
      input: { route_id: Id, ...recordInput(newSchema) },
      prepare: prepare(newSchema),
      async handler(args, context) {
        await control.view(args.route_id);
        const { settings, position, notes } = applyPatch(direction, { patch: patchIn(args) });
        const command = commands.createEndpoint(args.route_id, direction, { ...settings, position });
        return answer(await control.run(command, requestOf(context)), notes);
      },
    }),
    defineSrtTool({
      name: `update_${direction}`,
      toolset,
      description: `Change a ${direction}. On air, a new address, latency or passphrase reconnects it, and nothing else.`,
      access: "admin",
      effects: { destructive: true, idempotent: true, network: true },
      input: { route_id: Id, ...idInput, ...recordInput(updateSchema), ...CLEAR, ...SEEN },
      prepare: prepare(updateSchema),
      async handler(args, context) {
        let notes: string[] = [];
        const command = commands.updateEndpoint(refIn(args), (stored) => {
          const patch = onCurrentLists(patchIn(args), args.seen, flatOf(stored));
          const farEnd = control.farEnd(stored);
          const patched = applyPatch(direction, { patch, clear: args.clear, stored, farEnd });
          notes = patched.notes;
          return { ...patched.settings, position: patched.position ?? stored.position };
        });
        return answer(await control.run(command, requestOf(context)), notes);
      },
    }),
    defineSrtTool({
      name: `delete_${direction}`,
      toolset,
      description: `Delete a ${direction}, closing its connections. The route's other endpoints go on.`,
      access: "admin",
      effects: { destructive: true, idempotent: true, network: true },
      input: { route_id: Id, ...idInput },
      async handler(args, context) {
        const applied = await control.run(commands.deleteEndpoint(refIn(args)), requestOf(context));
        return {
          data: { deleted: true, route_id: args.route_id, [idKey]: applied.endpointId },
          notes: pendingNotes(applied),
        };
      },
    }),
  ];
}

export function reorderSourcesTool(control: Control): Tool {
  return defineSrtTool({
    name: "reorder_sources",
    toolset: "sources",
    description: "Set a route's failover order. Give all its source ids; the first becomes the primary.",
    access: "admin",
    effects: { destructive: true, idempotent: true },
    input: { route_id: Id, source_ids: Type.Array(Id, { maxItems: MAX_ENDPOINTS.source }) },
    async handler({ route_id, source_ids }, context) {
      const applied = await control.run(commands.reorderSources(route_id, source_ids), requestOf(context));
      return { data: endpointRecords("source", viewAfter(control, applied)), notes: pendingNotes(applied) };
    },
  });
}
