import type { Control } from "@patchbay/srt-control";
import { RESULT_BYTES } from "@patchbay/srt-history";
import type { Tool } from "@patchbay/tool-registry";
import { defineSrtTool } from "../define/define-srt-tool.ts";
import { Id, Label, oneOf, optional } from "../define/fields.ts";
import { hasTag } from "../define/names.ts";
import { asIs, PAGING, pageOf } from "../define/paging.ts";
import { exportedRoutes } from "./export.ts";

/** Indented, the same routes take up to half as much again. */
const YAML_ROOM = RESULT_BYTES / 1.5;

export function exportTool(control: Pick<Control, "views" | "view">): Tool {
  return defineSrtTool({
    name: "export_routes",
    toolset: "bulk",
    description:
      "Routes' settings as apply_routes takes them, with no state or defaults. Each secret is a reference, which keeps the stored one.",
    access: "read",
    input: {
      route_id: optional(Id),
      tag: optional(Label),
      format: optional(oneOf("json", "yaml"), "yaml: the text of a file for git."),
      ...PAGING,
    },
    async handler({ route_id, tag, format, ...paging }, { caller }) {
      const all = (await control.views(caller)).map(({ route }) => route);
      const asked = route_id ? [(await control.view(route_id, caller)).route] : all;
      const records = exportedRoutes(
        asked.filter((route) => hasTag(route, tag)),
        all,
      );
      const { data: routes, told } = pageOf(
        records,
        asIs,
        paging,
        format === "yaml" ? { bytes: YAML_ROOM } : {},
      );
      if (format !== "yaml") return { data: { routes }, ...told };
      const { toYaml } = await import("./to-yaml.ts");
      const isPart = routes.length < records.length;
      const notes = isPart ? ["This is only a part of the routes. patchbay-srt export writes them all."] : [];
      return { data: { yaml: toYaml(routes) }, ...told, notes: [...notes, ...told.notes] };
    },
  });
}
