import type { DisplayBlock } from "@patchbay/display";
import type { SrtToolkit } from "@patchbay/srt-toolkit";
import { defineTool, type Tool } from "@patchbay/tool-registry";

/** A tool of our own, built on what the toolkit lets a program watch. */
export function tallyTool({ catalog, engine }: SrtToolkit): Tool {
  return defineTool({
    name: "get_tally",
    description:
      "The tally lamp of every source: red is on air, green is ready to take over, dark has no signal.",
    scopes: ["read"],
    hints: { mcp: { annotations: { readOnly: true, openWorld: false } } },
    async handler() {
      const lamps = [];
      for (const route of await catalog()) {
        const live = engine.snapshot(route.id);
        for (const { id, state } of live?.sources ?? []) {
          const source = route.endpoints.find((endpoint) => endpoint.id === id)?.name;
          const lit = id === live?.activeSourceId ? "red" : "green";
          lamps.push({ route: route.name, source, lamp: state === "flowing" ? lit : "dark" });
        }
      }
      const lines = lamps.map(({ route, source, lamp }) => `${route} / ${source}: ${lamp}`);
      const display: DisplayBlock[] = [{ type: "text", text: lines.join("\n") || "There are no sources." }];
      return { data: { lamps }, display };
    },
  });
}
