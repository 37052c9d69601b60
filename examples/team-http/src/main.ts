import { parseArgs } from "node:util";
import { serve } from "@hono/node-server";
import { assertSafeBind } from "@patchbay/http-guard";
import { createApp } from "./app.ts";

const { values: flags } = parseArgs({
  options: {
    host: { type: "string", default: "127.0.0.1" },
    port: { type: "string", default: "3000" },
    "allowed-hosts": { type: "string", multiple: true },
  },
});

const bind = { host: flags.host, allowedHosts: flags["allowed-hosts"] };
assertSafeBind({ ...bind, hasAuth: true });

serve({ fetch: createApp(bind).fetch, hostname: bind.host, port: Number(flags.port) }, ({ port }) =>
  console.log(`Listening on ${bind.host} port ${port}. MCP is at /mcp.`),
);
