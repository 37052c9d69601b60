import type { IncomingMessage, ServerResponse } from "node:http";
import { setImmediate } from "node:timers/promises";
import { INVALID_REQUEST, isInitializeRequest, PARSE_ERROR } from "@modelcontextprotocol/server";
import { type JsonLimits, readJson } from "@patchbay/http-guard";
import { assertFields, type Caller, type Fields } from "@patchbay/tool-registry";
import { MCP_OPTIONS, type McpOptions, type McpUpdates } from "../options.ts";
import { Service } from "../service.ts";
import { chooseToolsets, type ToolsetChoice } from "../toolsets.ts";
import { acceptingBoth, acceptsOf, asEventStream, asJson } from "./accept.ts";
import { cutShort, requestIdsOf } from "./cut-short.ts";
import { continueTrace, envelopeOf, type Incoming, startsWork, withoutCredentials } from "./incoming.ts";
import { type NodeBody, type NodeHeaders, serveNode } from "./node.ts";
import { CLIENT_CLOSED, refusal, revoked, SERVER_ERROR } from "./refusal.ts";
import { type SessionLimits, Sessions } from "./sessions.ts";
import { isListen, Stateless } from "./stateless.ts";
import { scopesToAskFor } from "./step-up.ts";

const FIRST_VERSION_WITHOUT_SESSIONS = "2026-07-28";

export interface McpHandlerOptions extends McpOptions {
  /** Limits on the sessions of 2025 clients, or false to keep none, as behind a load balancer. */
  sessions?: SessionLimits | false;
  /** Limits on the size and depth of a request's body. */
  limits?: JsonLimits;
}

export const HANDLER_OPTIONS: Fields<McpHandlerOptions> = {
  ...MCP_OPTIONS,
  sessions: "any",
  limits: { maxBytes: "any", maxDepth: "any" },
};

/** What the guard in front of the endpoint found out. */
export interface Credential {
  caller?: Caller;
  /** Aborts when the credential is revoked, which ends its calls, streams and sessions. */
  signal?: AbortSignal;
  /** When its listening streams end, in milliseconds since 1970. Its calls and sessions go on, for its successor. */
  expiresAt?: number;
  /** The refusal of a request that needs these scopes. Without it, what needs them is unknown to the caller. */
  stepUp?(scopes: readonly string[]): Response;
}

export interface McpHandler extends McpUpdates {
  fetch(request: Request, credential?: Credential): Promise<Response>;
  /** As `fetch`, for Express, Fastify or `node:http`. */
  serve(request: IncomingMessage, response: ServerResponse, options?: Credential & NodeBody): Promise<void>;
  /** Refuses new requests, and waits for the calls that are running, for at most this long. Follow it with `close`. */
  drain(withinMs: number): Promise<void>;
  /** Ends every call, stream and session. */
  close(): Promise<void>;
}

/** The Streamable HTTP endpoint alone, for both protocol eras. It checks no Host, Origin or token. */
export function createMcpHandler(options: McpHandlerOptions): McpHandler {
  assertFields("createMcpHandler", options, HANDLER_OPTIONS);
  if (options.sessions) assertFields("sessions", options.sessions, { max: "any", idleMs: "any" });
  const service = new Service(options);
  const stateless = new Stateless(service);
  const sessions = options.sessions === false ? undefined : new Sessions(service, options.sessions ?? {});
  let isDraining = false;
  let isClosed = false;

  async function fetch(request: Request, credential: Credential & NodeHeaders = {}): Promise<Response> {
    const { caller, signal, expiresAt, stepUp } = credential;
    const choice = toolsetsFor(request.url);
    if (!choice.ok) return refusal(400, INVALID_REQUEST, choice.message);
    const json = await readJson(request, options.limits);
    if (!json.ok) return refusal(json.problem.status, PARSE_ERROR, json.problem.message);
    const body = json.value;
    const isPost = request.method === "POST";
    if (isPost && body === undefined) return refusal(400, PARSE_ERROR, "The request body is empty.");
    if (service.tasks) await service.tasks.load();
    // Reading all the requests that have arrived, then serving them in a row, takes less CPU than alternating.
    await setImmediate();
    if (isClosed || (isDraining && startsWork(body))) {
      return refusal(503, SERVER_ERROR, "The server is shutting down.", { "Retry-After": "1" });
    }
    if (signal?.aborted) return revoked();

    const accepts = acceptsOf(request);
    const headers = withoutCredentials(credential.headers ?? Object.fromEntries(request.headers));
    const peer = { caller, toolsets: choice.toolsets, headers, streams: accepts !== "json", revoked: signal };
    if (options.openTelemetry) continueTrace(body, headers);
    const scopes = stepUp && (await scopesToAskFor(service, peer, body));
    if (scopes) return stepUp(scopes);
    let response = await route({
      request: accepts === "both" ? request : acceptingBoth(request),
      body,
      peer,
      signal,
      expiresAt,
    });
    if (signal?.aborted && !response.ok) return revoked();
    // A 503 would tell the client that the call had not run.
    const [ended] = isClosed && response.status === CLIENT_CLOSED ? requestIdsOf(body) : [];
    if (ended !== undefined) response = Response.json(cutShort(ended, signal));
    if (accepts === "both" || !isPost || isListen(body)) return response;
    return accepts === "json" ? asJson(response, body) : asEventStream(response);
  }

  function toolsetsFor(url: string): ToolsetChoice {
    const chosen = url.includes("?") ? new URL(url).searchParams.getAll("toolsets").join(",") : "";
    return chooseToolsets(chosen, options.source, options.defaultToolsets);
  }

  /** Headers are enough to route by, which spares classifying each message twice. */
  function route(incoming: Incoming): Response | Promise<Response> {
    const { headers } = incoming.request;
    const version = headers.get("mcp-protocol-version") ?? "";
    if (!sessions || version >= FIRST_VERSION_WITHOUT_SESSIONS) return stateless.handle(incoming);
    const { body } = incoming;
    if (envelopeOf(body).method === "initialize" && isInitializeRequest(body)) return sessions.open(incoming);
    const sessionId = headers.get("mcp-session-id");
    return sessionId ? sessions.handle(sessionId, incoming) : stateless.handle(incoming);
  }

  async function drain(withinMs: number): Promise<void> {
    isDraining = true;
    // A request that was let in a moment ago has its handler running by the next turn, and a result its reply.
    await setImmediate();
    await service.runs.settled(withinMs);
    await setImmediate();
  }

  async function close(): Promise<void> {
    isClosed = true;
    await service.close([stateless, sessions]);
  }

  const serve: McpHandler["serve"] = (request, response, { body, ...credential } = {}) =>
    serveNode(
      (webRequest) => fetch(webRequest, { ...credential, headers: request.headers }),
      request,
      response,
      body,
    );

  return { ...service.updates, fetch, serve, drain, close };
}
