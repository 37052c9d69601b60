import {
  type BearerEnv,
  bearerGuard,
  type HostGuardOptions,
  hostGuard,
  jsonBody,
  noOAuth,
} from "@patchbay/http-guard";
import { tokenRoutes } from "@patchbay/tokens";
import { ToolRegistry } from "@patchbay/tool-registry";
import { createMcpHandler } from "@patchbay/tool-registry-mcp";
import { Hono } from "hono";
import { auditCalls, auditRefusal, latestAudit, recordAudit } from "./audit.ts";
import { tokens } from "./database.ts";
import { tools } from "./tools.ts";

export function createApp(bind: HostGuardOptions): Hono<BearerEnv> {
  const mcp = createMcpHandler({
    serverName: "team",
    serverVersion: "1.0.0",
    source: new ToolRegistry(tools, { onRefused: auditRefusal }).use(auditCalls),
    writeToolPolicy: "require-allowlist",
    allowlist: ["add_note", "delete_note"],
  });
  const needsToken = bearerGuard({ verify: tokens.verify });

  const app = new Hono<BearerEnv>({ strict: false });
  app.use(hostGuard(bind), noOAuth());

  app.get("/", (c) => c.text("Your own routes go here."));

  // `revoked` ends a token's open streams as soon as it is revoked.
  app.all("/mcp", needsToken, (c) => mcp.fetch(c.req.raw, { caller: c.var.caller, signal: c.var.revoked }));

  app.use("/admin/*", needsToken, async (c, next) =>
    c.var.caller.scopes.includes("admin") ? next() : c.json({ error: "This needs the admin scope." }, 403),
  );
  app.use("/admin/*", jsonBody());
  app.get("/admin/audit", async (c) => c.json({ data: await latestAudit() }));
  app.route(
    "/admin/tokens",
    tokenRoutes<BearerEnv>({
      store: tokens,
      onChange: ({ action, token }, c) => recordAudit(c.var.caller.name, `${action} token ${token.name}`),
    }),
  );
  return app;
}
