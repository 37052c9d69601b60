import { once } from "node:events";
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import {
  assertSafeBind,
  hostGuard,
  isLoopback,
  isWildcard,
  staticKey,
  type Verify,
} from "@patchbay/http-guard";
import { assertFields, type Fields } from "@patchbay/tool-registry";
import type { McpUpdates } from "../options.ts";
import type { App, ProtectedResource } from "./app.ts";
import { createMcpHandler, HANDLER_OPTIONS, type McpHandlerOptions } from "./handler.ts";
import { loadNodeAdapter, type NodeBody, serveNode } from "./node.ts";
import { watchReplies } from "./replies.ts";
import { LONGEST_TIMER_MS } from "./streams.ts";

export const DEFAULT_HOST = "127.0.0.1";
export const DEFAULT_PORT = 8808;
// With the waits that follow it, this stays inside the ten seconds that Docker allows.
const DEFAULT_DRAIN_MS = 5000;
const LAST_BYTES_MS = 2000;
const NO_KEY =
  "This server has no key, so it serves only its own machine. Set apiKey, verify, oauth or allowInsecure.";

export interface HttpMcpServerOptions extends McpHandlerOptions {
  /** Defaults to 127.0.0.1. Any other than loopback needs a key and `allowedHosts`, or `allowInsecure`. */
  host?: string;
  /** Defaults to 8808. With 0, a free port is picked. */
  port?: number;
  /** Callers must send `Authorization: Bearer <key>`. */
  apiKey?: string;
  /** Checks bearer tokens of your own, such as those of a token store. */
  verify?: Verify;
  /** Takes the access tokens of an issuer too: `createOAuth({ issuer, resource })`, from @patchbay/oauth. */
  oauth?: ProtectedResource;
  /** The scopes of whoever holds `apiKey`, or of every caller when nothing is checked. Defaults to none. */
  scopes?: readonly string[];
  /** The names that callers dial, each with or without a port. A remote one needs a key. */
  allowedHosts?: readonly string[];
  /** Other origins whose pages may call from a browser. */
  allowedOrigins?: readonly string[];
  /** Declares the network trusted: no key is needed, and the Host check is off. */
  allowInsecure?: boolean;
  /** How long `stop` lets running calls go on. Defaults to five seconds. */
  drainMs?: number;
}

const OPTIONS: Fields<HttpMcpServerOptions> = {
  ...HANDLER_OPTIONS,
  host: "string",
  port: "any",
  apiKey: "string",
  verify: "function",
  oauth: "any",
  scopes: "strings",
  allowedHosts: "strings",
  allowedOrigins: "strings",
  allowInsecure: "boolean",
  drainMs: "any",
};

export interface HttpMcpServer extends McpUpdates {
  /** Serves a request, guards included, with no socket. */
  fetch(request: Request): Promise<Response>;
  /** Serves a request of Express, Fastify or `node:http` as the endpoint, guards included, whatever its path. */
  serve(request: IncomingMessage, response: ServerResponse, options?: NodeBody): Promise<void>;
  start(): Promise<void>;
  /** Refuses new requests, lets running calls end within `drainMs`, then ends the rest. */
  stop(): Promise<void>;
  /** The port in use, once started. */
  readonly port: number;
  /** The endpoint, as this machine dials it. */
  readonly url: string;
}

/** A whole server at `/mcp`, behind the Host, Origin and bearer checks. Throws for an unsafe bind. */
export function createHttpMcpServer(options: HttpMcpServerOptions): HttpMcpServer {
  assertFields("createHttpMcpServer", options, OPTIONS);
  const { oauth, allowedOrigins, allowInsecure, drainMs = DEFAULT_DRAIN_MS } = options;
  if (!(drainMs >= 0 && drainMs <= LONGEST_TIMER_MS))
    throw new Error(`drainMs must be from 0 to ${LONGEST_TIMER_MS}.`);
  if (oauth !== undefined && typeof oauth?.authenticate !== "function") {
    throw new Error("oauth must be createOAuth({ issuer, resource }), from @patchbay/oauth.");
  }
  const allowedHosts = oauth
    ? [...(options.allowedHosts ?? []), oauth.resource.origin]
    : options.allowedHosts;
  const host = (options.host ?? DEFAULT_HOST).trim().replace(/^\[(.*)\]$/, "$1");
  let port = options.port ?? DEFAULT_PORT;
  const verify = verifierOf(options);
  const hasAuth = verify !== undefined || oauth !== undefined;
  assertSafeBind({ host, hasAuth, allowedHosts, allowInsecure });

  const guard = hostGuard({ host, allowedHosts, allowedOrigins, allowInsecure });
  const { fetch, serve: _, drain, close, ...updates } = createMcpHandler(handlerOptionsOf(options));
  let isStopping = false;
  let loading: Promise<App> | undefined;
  // Hono loads late, so that a stdio server never pays for it.
  const loadApp = () =>
    (loading ??= import("./app.ts").then(({ createApp }) =>
      createApp({ ...options, guard, verify, fetch, isStopping: () => isStopping }),
    ));
  let listener: RequestListener | undefined;
  const { createServer } = process.getBuiltinModule("node:http");
  const server = createServer((request, response) => listener?.(request, response));
  const repliesSent = watchReplies(server);

  return {
    ...updates,
    fetch: async (request) => (await loadApp()).fetch(request),
    serve(request, response, given) {
      // The app chose where to listen, so the rule for a bind is applied to each connection.
      const isExposed =
        !hasAuth && !allowInsecure && !isLoopback(request.socket.localAddress ?? DEFAULT_HOST);
      const answer = async (webRequest: Request) =>
        isExposed
          ? Response.json({ error: NO_KEY }, { status: 403 })
          : (await loadApp()).fetch(webRequest, { isMounted: true, incoming: request });
      return serveNode(answer, request, response, given?.body);
    },
    async start() {
      const [app, { getRequestListener }] = await Promise.all([loadApp(), loadNodeAdapter()]);
      // The adapter replaces the global Response with a quicker one, which Bun and workerd would refuse.
      listener ??= getRequestListener(app.fetch);
      await once(server.listen(port, host), "listening");
      port = (server.address() as AddressInfo).port;
    },
    async stop() {
      isStopping = true;
      // The port stays open meanwhile, for the answers that running calls wait for.
      await drain(drainMs);
      await close();
      await repliesSent(LAST_BYTES_MS);
      await new Promise((resolve) => server.close(resolve).closeAllConnections());
    },
    get port() {
      return port;
    },
    get url() {
      const name = isWildcard(host) ? DEFAULT_HOST : host;
      return `http://${isIPv6(name) ? `[${name}]` : name}:${port}/mcp`;
    },
  };
}

function handlerOptionsOf(options: HttpMcpServerOptions): McpHandlerOptions {
  const {
    host,
    port,
    apiKey,
    verify,
    oauth,
    scopes,
    allowedHosts,
    allowedOrigins,
    allowInsecure,
    drainMs,
    ...rest
  } = options;
  return rest;
}

function verifierOf({ apiKey, verify, scopes }: HttpMcpServerOptions): Verify | undefined {
  if (apiKey === undefined) return verify;
  const verifyKey = staticKey(apiKey, { scopes });
  return verify ? async (secret) => (await verifyKey(secret)) ?? verify(secret) : verifyKey;
}
