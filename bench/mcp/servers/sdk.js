import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { serve } from "@hono/node-server";
import { createMcpHandler, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { Hono } from "hono";
import { HOST } from "../tools.js";
import { createServer } from "./sdk-tools.js";

/** Plain Hono with no guard, routed the cheapest way: by headers, with the body parsed once. */
export async function start(port) {
  const modern = createMcpHandler(createServer);
  const sessions = new Map();

  async function openSession() {
    const id = randomUUID();
    const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => id });
    await createServer().connect(transport);
    sessions.set(id, transport);
    return transport;
  }

  const app = new Hono().post("/mcp", async (c) => {
    const parsedBody = await c.req.json();
    if (c.req.header("mcp-method")) return modern.fetch(c.req.raw, { parsedBody });
    const transport = sessions.get(c.req.header("mcp-session-id")) ?? (await openSession());
    return transport.handleRequest(c.req.raw, { parsedBody });
  });
  await once(serve({ fetch: app.fetch, port, hostname: HOST }), "listening");
}
