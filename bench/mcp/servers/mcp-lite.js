import { once } from "node:events";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { McpServer, StreamableHttpTransport } from "mcp-lite";
import { z } from "zod";
import { HOST, TOOLS } from "../tools.js";

export async function start(port) {
  const server = new McpServer({ name: "bench", version: "1.0.0", schemaAdapter: z.toJSONSchema });
  for (const { name, description, schema, run } of TOOLS) {
    const handler = (args) => ({ content: [{ type: "text", text: run(args) }] });
    server.tool(name, { description, inputSchema: schema, handler });
  }
  const handle = new StreamableHttpTransport().bind(server);
  const app = new Hono().all("/mcp", (c) => handle(c.req.raw));
  await once(serve({ fetch: app.fetch, port, hostname: HOST }), "listening");
}
