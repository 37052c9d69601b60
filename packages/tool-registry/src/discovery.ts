import { type Access, maySee } from "./access.ts";
import { advertisedName } from "./names.ts";
import { ToolError } from "./outcome.ts";
import type { ToolRegistry } from "./registry.ts";
import { relays } from "./relays.ts";
import type { Tool } from "./tool.ts";
import { advertisedSchemas } from "./tool-schemas.ts";

const DEFAULT_MATCHES = 10;
const NAME = { type: "string", description: "A name from find_tools." };
const READ_ONLY = { mcp: { annotations: { readOnly: true, openWorld: false } } };

/** Three fixed tools that reach the whole registry, under the caller's own policy and scopes. */
export function discoveryTools(registry: ToolRegistry): Tool[] {
  let searching: Promise<(query: string) => Tool[]> | undefined;
  const isReachable = (tool: Tool, access: Access) => !tools.includes(tool) && maySee(tool, access);

  const answersTo = (name: string, tool: Tool, access: Access) =>
    advertisedName(tool) === name && isReachable(tool, access);

  const find: Tool<{ query: string; limit?: number }> = {
    name: "find_tools",
    description: "Search for more tools by keyword. Then use describe_tool and call_tool.",
    inputJsonSchema: objectOf(["query"], {
      query: { type: "string", maxLength: 200, description: "What you want to do, in a few words." },
      limit: { type: "integer", minimum: 1, maximum: 50, default: DEFAULT_MATCHES },
    }),
    hints: READ_ONLY,
    async handler({ query, limit = DEFAULT_MATCHES }, context) {
      searching ??= import("./tool-search.ts").then(({ createToolSearch }) => createToolSearch(registry));
      const matches = (await searching)(query).filter((tool) => isReachable(tool, context));
      return { data: { tools: matches.slice(0, limit).map(summary), total: matches.length } };
    },
  };

  const describe: Tool<{ name: string }> = {
    name: "describe_tool",
    description: "Get the arguments that a tool takes.",
    inputJsonSchema: objectOf(["name"], { name: NAME }),
    hints: READ_ONLY,
    handler({ name }, context) {
      const tool = registry.get(name);
      if (!tool || !answersTo(name, tool, context)) throw notFound(name);
      return {
        data: { ...summary(tool), ...advertisedSchemas(tool), annotations: tool.hints?.mcp?.annotations },
      };
    },
  };

  const call: Tool<{ name: string; arguments?: object }> = {
    name: "call_tool",
    description: "Call a tool that find_tools found.",
    inputJsonSchema: objectOf(["name"], {
      name: NAME,
      arguments: { type: "object", additionalProperties: true, description: "As describe_tool gives them." },
    }),
    async handler({ name, arguments: args }, context) {
      const tool = registry.get(name);
      const isOffered = tool && answersTo(name, tool, context);
      const outcome = await registry.invoke(
        name,
        args,
        isOffered ? context : { ...context, allows: () => false },
      );
      if (!isOffered) throw notFound(name);
      if (!outcome.ok) throw new ToolError(outcome.error.message, outcome.error);
      return { data: outcome.data, display: outcome.display, _meta: outcome._meta };
    },
  };

  relays.add(call);
  const tools: Tool[] = [find, describe, call];
  return tools;
}

function notFound(name: string): ToolError {
  return new ToolError(`Unknown tool: ${name}. Search with find_tools.`, { code: "not_found" });
}

function summary(tool: Tool): { name: string; description: string } {
  return { name: advertisedName(tool), description: tool.description };
}

function objectOf(required: string[], properties: object): object {
  return { type: "object", properties, required, additionalProperties: false };
}
