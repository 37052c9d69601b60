import { type Tool, ToolError } from "@patchbay/tool-registry";
import type { Services } from "../services.ts";
import { defineSrtTool } from "../tools/define-srt-tool.ts";
import { Id, undescribed } from "../tools/fields.ts";
import { tidyArgument, without } from "../tools/raw-input.ts";
import { AliasInput, aliasRecord, requireAlias, saveAlias } from "./aliases.ts";
import { editAliases } from "./edit-aliases.ts";
import { listSystemInterfaces } from "./system.ts";

const toolset = "interfaces";
const prepare = tidyArgument("interface", (alias) => without(alias, ["id", "created_at", "updated_at"]));

export function aliasTools(services: Services): Tool[] {
  const { db } = services;
  return [
    defineSrtTool({
      name: "list_interfaces",
      toolset,
      description: "List the aliases given to network interfaces, newest first.",
      access: "read",
      input: {},
      async handler() {
        const aliases = await db.selectFrom("interfaces").selectAll().orderBy("created_at", "desc").execute();
        return { data: aliases.map(aliasRecord) };
      },
    }),
    defineSrtTool({
      name: "get_interface",
      toolset,
      description: "Get one interface alias.",
      access: "read",
      input: { interface_id: Id },
      handler: async ({ interface_id }) => ({ data: aliasRecord(await requireAlias(db, interface_id)) }),
    }),
    defineSrtTool({
      name: "create_interface",
      toolset,
      description: "Give a network interface an alias, and choose which of its addresses endpoints bind.",
      access: "admin",
      effects: { network: true },
      input: { interface: AliasInput },
      prepare,
      async handler(args, context) {
        return {
          data: aliasRecord(await editAliases(services, context, (trx) => saveAlias(trx, args.interface))),
        };
      },
    }),
    defineSrtTool({
      name: "update_interface",
      toolset,
      description: "Change an interface alias. Endpoints that use it follow at once.",
      access: "admin",
      effects: { destructive: true, idempotent: true, network: true },
      input: { interface_id: Id, interface: undescribed(AliasInput, "Fields as for create_interface.") },
      prepare,
      async handler(args, context) {
        const alias = await editAliases(services, context, async (trx) =>
          saveAlias(trx, args.interface, await requireAlias(trx, args.interface_id)),
        );
        return { data: aliasRecord(alias) };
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
        await editAliases(services, context, async (trx) => {
          await requireAlias(trx, interface_id);
          await trx.deleteFrom("interfaces").where("id", "=", interface_id).execute();
        });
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
      if (!data) throw new ToolError(`System interface not found: ${sys_name}`, { code: "not_found" });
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
