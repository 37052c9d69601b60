import { parseArgs } from "node:util";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { Orchestrator, ToolRegistry } from "@patchbay/tool-registry";
import { createMcpServer } from "@patchbay/tool-registry-mcp";
import { loadTodos } from "./todo-file.ts";
import { tools } from "./tools.ts";

const { values: flags } = parseArgs({ options: { "read-only": { type: "boolean" } } });

const registry = new ToolRegistry(tools);
const orchestrator = new Orchestrator(registry);

/** Offers clear_done only while there is something to clear. Clients are told when that changes. */
function updatePins(): void {
  if (loadTodos().some((todo) => todo.done)) orchestrator.pin("clear_done");
  else orchestrator.unpin("clear_done");
  orchestrator.commitPins();
}

updatePins();
registry.use((_call, next) => next().finally(updatePins));

await createMcpServer({
  serverName: "todo",
  serverVersion: "1.0.0",
  source: orchestrator,
  // A tool that writes is neither listed nor callable until it is named here.
  writeToolPolicy: "require-allowlist",
  allowlist: flags["read-only"] ? [] : ["add_todo", "complete_todo", "clear_done"],
}).connect(new StdioServerTransport());
