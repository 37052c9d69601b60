import { FastMCP } from "fastmcp";
import { HOST, TOOLS } from "../tools.js";

export async function start(port) {
  const server = new FastMCP({ name: "bench", version: "1.0.0", ping: { enabled: false } });
  for (const { name, description, schema, run } of TOOLS) {
    server.addTool({ name, description, parameters: schema, execute: async (args) => run(args) });
  }
  await server.start({ transportType: "httpStream", httpStream: { port, host: HOST } });
}
