import { McpServer } from "@modelcontextprotocol/server";
import { TOOLS } from "../tools.js";

export function createServer() {
  const server = new McpServer({ name: "bench", version: "1.0.0" });
  for (const { name, description, schema, run } of TOOLS) {
    const handler = (args) => ({ content: [{ type: "text", text: run(args) }] });
    server.registerTool(name, { description, inputSchema: schema }, handler);
  }
  return server;
}
