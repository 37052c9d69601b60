import { DatabaseError } from "@patchbay/database";
import { type BearerEnv, bearerGuard, hostGuard, noOAuth } from "@patchbay/http-guard";
import { ControlError } from "@patchbay/srt-toolkit";
import type { McpHandler } from "@patchbay/tool-registry-mcp";
import { Hono } from "hono";
import { type Condition, healthOf } from "../conditions/condition.ts";
import type { Metrics } from "../metrics/metrics.ts";
import { verifyToken } from "../token-access.ts";
import { type ApiParts, apiRoutes } from "./api.ts";
import { consoleRoutes, notFound } from "./console.ts";
import { downloadRoutes } from "./downloads.ts";
import { whileMakersMay } from "./link-makers.ts";
import { playbackRoutes } from "./playback.ts";

interface AppParts extends ApiParts {
  host: string;
  allowedHosts: readonly string[];
  mcp: McpHandler;
  metrics: Metrics;
  conditions(): Condition[];
  /** The routes of `--sign-in`, which also take over `/mcp`. */
  signIn?: Hono<BearerEnv> | undefined;
}

/** Every HTTP route of the gateway, and the guard in front of each. */
export function createApp(parts: AppParts): Hono<BearerEnv> {
  const { host, allowedHosts, mcp, metrics, tokens, logger } = parts;
  // Not strict: a URL pasted with a slash at its end means the same.
  const app = new Hono<BearerEnv>({ strict: false });
  const needsToken = bearerGuard({ verify: verifyToken(tokens) });

  // Ahead of the Host check, because load balancers dial an address that nobody listed.
  app.get("/health", (c) => {
    const { body, httpStatus } = healthOf(parts.conditions());
    return c.json(body, httpStatus);
  });
  // A signed link is its own credential, and may be embedded in another site.
  const linked = whileMakersMay(parts);
  app.route("/play", playbackRoutes(linked));
  app.route("/recordings", downloadRoutes(linked));
  app.use(hostGuard({ host, allowedHosts }));
  if (parts.signIn) app.route("/", parts.signIn);
  else app.use(noOAuth());

  app.all("/mcp", needsToken, (c) => mcp.fetch(c.req.raw, { caller: c.var.caller, signal: c.var.revoked }));
  app.get("/metrics", needsToken, (c) => metrics.scrape(c.var.caller));
  app.route("/api", apiRoutes(parts));
  app.route("/", consoleRoutes());

  app.notFound(notFound);
  app.onError((err, c) => {
    if (err instanceof ControlError) return c.json({ error: err.message }, 503);
    const path = c.req.path.replace(/^(\/play|\/recordings)\/.*/s, "$1");
    // That is logged once, as a condition, and every request fails while it lasts.
    const isAway = err instanceof DatabaseError && err.code === "database_unreachable";
    logger[isAway ? "debug" : "error"]({ err, method: c.req.method, path }, "A request failed");
    if (err instanceof DatabaseError) return c.json({ error: err.message }, 503);
    return c.json({ error: "Internal error. The gateway's log has the cause." }, 500);
  });
  return app;
}
