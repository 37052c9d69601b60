import { renderDisplay } from "@patchbay/display";
import { type BearerEnv, bearerGuard, hostGuard, noOAuth, staticKey } from "@patchbay/http-guard";
import { type Logger, type SrtToolkit, scopesFor } from "@patchbay/srt-toolkit";
import { ToolRegistry } from "@patchbay/tool-registry";
import { createMcpHandler } from "@patchbay/tool-registry-mcp";
import { createWritePolicy } from "@patchbay/write-policy";
import { Hono } from "hono";
import { tallyTool } from "./tally-tool.ts";

interface AppOptions {
  toolkit: SrtToolkit;
  host: string;
  allowedHosts?: string[];
  apiKey: string;
  logger: Logger;
}

export function createApp({ toolkit, host, allowedHosts, apiKey, logger }: AppOptions): Hono<BearerEnv> {
  // The first lock: the registry that is served holds no tool that writes or opens a socket.
  const policy = createWritePolicy({ policy: "require-allowlist", allowlist: [], logger });
  const tools = [tallyTool(toolkit), ...toolkit.registry.list()].filter(policy.allows);
  const registry = new ToolRegistry(tools, { logger });
  // The second: the key has only the read scope, from which passphrases and stream ids are hidden too.
  const verify = staticKey(apiKey, { scopes: scopesFor("read") });

  const mcp = createMcpHandler({
    serverName: "srt-readonly",
    serverVersion: "1.0.0",
    instructions: "You can watch these live video routes. To change one, ask the user to edit routes.json.",
    source: registry,
    resources: toolkit.resources,
    logger,
  });

  const app = new Hono<BearerEnv>({ strict: false });
  app.use(hostGuard({ host, allowedHosts }), noOAuth(), bearerGuard({ verify }));
  app.all("/mcp", (c) => mcp.fetch(c.req.raw, { caller: c.var.caller }));

  // The same tool without MCP, for a terminal or a wall display.
  app.get("/tally", async (c) => {
    const outcome = await registry.invoke("get_tally", {}, { caller: c.var.caller });
    if (!outcome.ok) return c.text(outcome.error.message, 500);
    const texts = renderDisplay(outcome.display ?? []).filter((item) => item.type === "text");
    return c.text(texts.map(({ text }) => `${text}\n`).join(""));
  });
  return app;
}
