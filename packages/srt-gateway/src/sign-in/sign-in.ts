import { type BearerEnv, bearerGuard } from "@patchbay/http-guard";
import type { Logger, SrtToolkit } from "@patchbay/srt-toolkit";
import { createSecret } from "@patchbay/tokens";
import type { McpHandler } from "@patchbay/tool-registry-mcp";
import { type Context, Hono } from "hono";
import type { Kysely } from "kysely";
import type { Door } from "../login/door.ts";
import type { People } from "../people/people.ts";
import type { SignInTables } from "../storage/sign-in-table.ts";
import type { Storage } from "../storage/storage.ts";
import { verifyToken } from "../token-access.ts";
import { challenge, discoveryRoutes } from "./discovery.ts";
import { createGrants } from "./provider/grants.ts";
import { createRecords } from "./provider/records.ts";
import type { PublicUrl } from "./public-url.ts";

const SWEEP_EVERY_MS = 10 * 60_000;

interface SignInParts {
  publicUrl: PublicUrl;
  storage: Storage;
  toolkit: SrtToolkit;
  mcp: McpHandler;
  people: People;
  door: Door;
  logger: Logger;
}

export interface SignIn {
  /** Discovery, OAuth, and the MCP endpoint for access tokens and plain tokens alike. */
  routes: Hono<BearerEnv>;
  stop(): Promise<void>;
}

/** Makes the gateway its own OAuth server. */
export function startSignIn(parts: SignInParts): SignIn {
  const { publicUrl, storage, toolkit, mcp, logger } = parts;
  const { tokens } = storage;
  const records = createRecords(storage.db as unknown as Kysely<SignInTables>);
  const grants = createGrants({ tokens, records, toolkit });
  const verifyPlain = verifyToken(tokens);

  async function serveMcp(c: Context<BearerEnv>): Promise<Response> {
    let expiresAt: number | undefined;
    async function verify(secret: string) {
      const granted = await grants.verify(secret);
      expiresAt = granted?.expiresAt;
      return granted ?? verifyPlain(secret);
    }
    const refusal = await bearerGuard({ verify })(c, async () => {});
    const response = refusal ?? (await mcp.fetch(c.req.raw, { ...credentialOf(c), expiresAt }));
    if (response.status === 401) response.headers.set("WWW-Authenticate", challenge(c, publicUrl));
    return response;
  }

  let server: Hono | undefined;
  async function loadServer(): Promise<Hono> {
    const { createOAuthServer } = await import("./server.ts");
    const cookieKey = await storage.secret("sign-in-cookies", createSecret);
    server ??= createOAuthServer({ ...parts, cookieKey, records, grants });
    return server;
  }

  const routes = new Hono<BearerEnv>();
  routes.route("/", discoveryRoutes(publicUrl));
  routes.all("/oauth/*", async (c) => (server ?? (await loadServer())).fetch(c.req.raw, c.env));
  routes.all("/mcp", serveMcp);
  // People paste the console's address too.
  routes.all("/", (c, next) => (isForConsole(c) ? next() : serveMcp(c)));

  const sweep = () => grants.sweep().catch((err) => logger.warn({ err }, "Could not sweep expired sign-ins"));
  let sweeping = sweep();
  const timer = setInterval(() => (sweeping = sweep()), SWEEP_EVERY_MS).unref();
  return {
    routes,
    stop() {
      clearInterval(timer);
      return sweeping;
    },
  };
}

const credentialOf = (c: Context<BearerEnv>) => ({ caller: c.var.caller, signal: c.var.revoked });

const isForConsole = ({ req }: Context) =>
  ["GET", "HEAD"].includes(req.method) && !req.header("accept")?.includes("text/event-stream");
