import {
  type Applied,
  type Control,
  ControlError,
  commands,
  found,
  listSystemInterfaces,
} from "@patchbay/srt-control";
import type { Tool } from "@patchbay/tool-registry";
import { defineSrtTool, requestOf } from "../define/define-srt-tool.ts";
import { Id, Label, nullable, record, undescribed } from "../define/fields.ts";
import { pendingNotes } from "../define/pending.ts";
import { blanksAsNull, tidyArgument, without } from "../define/raw-input.ts";
import { AliasInput, aliasRecord, aliasSettings, applyAliasPatch } from "../hydra/alias.ts";
import { CLEAR } from "../hydra/patch.ts";

const toolset = "interfaces";
const AliasUpdate = undescribed(
  record({ ...AliasInput.properties, updated_at: nullable(Label) }),
  "Fields as for create_interface.",
);
const dropping = (...fields: string[]) =>
  tidyArgument("interface", (alias) => blanksAsNull(without(alias, ["id", "created_at", ...fields])));

function answer(applied: Applied, notes: string[] = []) {
  const alias = found(applied.after.aliases.get(applied.aliasId ?? ""));
  return { data: aliasRecord(alias), notes: [...notes, ...pendingNotes(applied)] };
}

export function aliasTools(control: Control): Tool[] {
  return [
    defineSrtTool({
      name: "list_interfaces",
      toolset,
      description: "List the aliases given to network interfaces, newest first.",
      access: "read",
      input: {},
      handler: async () => ({ data: (await control.aliases()).map(aliasRecord) }),
    }),
    defineSrtTool({
      name: "get_interface",
      toolset,
      description: "Get one interface alias.",
      access: "read",
      input: { interface_id: Id },
      handler: async ({ interface_id }) => ({
        data: aliasRecord(found((await control.aliases()).find(({ id }) => id === interface_id))),
      }),
    }),
    defineSrtTool({
      name: "create_interface",
      toolset,
      description: "Give a network interface an alias, and choose which of its addresses endpoints bind.",
      access: "admin",
      effects: { network: true },
      input: { interface: AliasInput },
      prepare: dropping("updated_at"),
      handler: async (args, context) =>
        answer(await control.run(commands.createAlias(aliasSettings(args.interface)), requestOf(context))),
    }),
    defineSrtTool({
      name: "update_interface",
      toolset,
      description: "Change an interface alias. Endpoints that use it follow at once.",
      access: "admin",
      effects: { destructive: true, idempotent: true, network: true },
      input: { interface_id: Id, interface: AliasUpdate, ...CLEAR },
      prepare: dropping(),
      async handler(args, context) {
        let notes: string[] = [];
        const update = commands.updateAlias(args.interface_id, (stored) => {
          const patched = applyAliasPatch(stored, args.interface, args.clear);
          notes = patched.notes;
          return patched.settings;
        });
        return answer(await control.run(update, requestOf(context)), notes);
      },
    }),
    defineSrtTool({
      name: "delete_interface",
      toolset,
      description: "Delete an interface alias, unless an endpoint depends on it.",
      access: "admin",
      effects: { destructive: true, idempotent: true, network: true },
      input: { interface_id: Id },
      async handler({ interface_id }, context) {
        await control.run(commands.deleteAlias(interface_id), requestOf(context));
        return { data: { deleted: true, interface_id } };
      },
    }),
  ];
}

export const systemInterfaceTools: Tool[] = [
  defineSrtTool({
    name: "list_system_interfaces",
    toolset,
    description: 'List this machine\'s network interfaces. ip is "-" for one with no address.',
    access: "read",
    input: {},
    handler: () => ({ data: listSystemInterfaces() }),
  }),
  defineSrtTool({
    name: "get_system_interface",
    toolset,
    description: "Get one of this machine's network interfaces by its name, such as eth0.",
    access: "read",
    input: { sys_name: Id },
    handler({ sys_name }) {
      const data = listSystemInterfaces().find((candidate) => candidate.sys_name === sys_name.trim());
      if (!data) throw new ControlError("not_found", `System interface not found: ${sys_name}`);
      return { data };
    },
  }),
  defineSrtTool({
    name: "get_system_interfaces_raw",
    toolset,
    description: "Get every interface with all its addresses, as text in ifconfig's layout.",
    access: "read",
    input: {},
    handler() {
      const descriptions = listSystemInterfaces().map(({ raw_description }) => raw_description);
      return { data: { raw: descriptions.join("\n\n") } };
    },
  }),
];
