import { defineTool, ToolRegistry } from "@patchbay/tool-registry";
import { createHttpMcpServer } from "@patchbay/tool-registry-mcp";
import { API_KEY, TOOLS } from "../tools.js";

export async function start(port) {
  const tools = TOOLS.map(({ name, description, schema, run }) =>
    defineTool({ name, description, inputJsonSchema: schema, handler: (args) => ({ data: run(args) }) }),
  );
  const source = new ToolRegistry(tools);
  await createHttpMcpServer({
    serverName: "bench",
    serverVersion: "1.0.0",
    source,
    port,
    apiKey: API_KEY,
  }).start();
}
