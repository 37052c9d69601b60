import type { IncomingMessage } from "node:http";
import { type BearerEnv, bearerGuard, noOAuth, type Verify } from "@patchbay/http-guard";
import { type Logger, stderrLogger } from "@patchbay/tool-registry";
import { Hono, type MiddlewareHandler } from "hono";
import { getPathNoStrict } from "hono/utils/url";
import { localCaller } from "../protocol/peer.ts";
import type { Credential } from "./handler.ts";
import type { NodeHeaders } from "./node.ts";

/** What a server needs of `createOAuth` from @patchbay/oauth. */
export interface ProtectedResource {
  resource: URL;
  metadata(request: Request): Promise<Response | undefined>;
  authenticate(request: Request, verifyOwn?: Verify): Promise<Credential | Response>;
}

interface AppParts {
  /** The Host and Origin check. */
  guard: MiddlewareHandler;
  verify?: Verify;
  oauth?: ProtectedResource;
  scopes?: readonly string[];
  logger?: Logger;
  fetch(request: Request, credential: Credential & NodeHeaders): Promise<Response>;
  isStopping(): boolean;
}

export type App = Hono<BearerEnv & { Bindings: { isMounted?: true; incoming?: IncomingMessage } }>;

/** The routes of a whole server, and the guard in front of each. */
export function createApp({
  guard,
  verify,
  oauth,
  scopes,
  logger = stderrLogger,
  fetch,
  isStopping,
}: AppParts): App {
  const app: App = new Hono({
    getPath: (request, options) => (options?.env?.isMounted ? "/mcp" : getPathNoStrict(request)),
  });
  // Probes dial by address, so this comes before the Host check.
  app.get("/health", (c) => (isStopping() ? c.json({ status: "stopping" }, 503) : c.json({ status: "ok" })));
  app.use(guard);
  if (oauth) {
    app.use(async (c, next) => (await oauth.metadata(c.req.raw)) ?? next());
    app.all("/mcp", async ({ req: { raw }, env }) => {
      const credential = await oauth.authenticate(raw, verify);
      return "status" in credential
        ? credential
        : fetch(raw, { ...credential, headers: env?.incoming?.headers });
    });
  } else {
    const anyone = localCaller(scopes);
    if (verify) app.use("/mcp", bearerGuard({ verify }));
    app.all("/mcp", (c) =>
      fetch(c.req.raw, {
        caller: c.get("caller") ?? anyone,
        signal: c.get("revoked"),
        headers: c.env?.incoming?.headers,
      }),
    );
    app.use(noOAuth());
  }
  app.notFound((c) => c.json({ error: "Not found. The MCP endpoint is /mcp." }, 404));
  app.onError((err, c) => {
    logger.error({ err }, "Could not serve a request.");
    return c.json({ error: "Internal error" }, 500);
  });
  return app;
}
