import { Command, InvalidArgumentError, Option } from "commander";
import {
  createHttpMcpServer,
  DEFAULT_HOST,
  DEFAULT_PORT,
  type HttpMcpServerOptions,
} from "../http/http-server.ts";
import { version } from "../version.ts";
import { type OAuthFlags, withOAuth } from "./oauth-flags.ts";
import { loadServed, type OpenApiFlags } from "./openapi-flags.ts";

type Flags = Pick<
  HttpMcpServerOptions,
  | "host"
  | "port"
  | "apiKey"
  | "allowedHosts"
  | "allowedOrigins"
  | "allowInsecure"
  | "writeToolPolicy"
  | "allowlist"
  | "scopes"
  | "tasks"
  | "openTelemetry"
  | "drainMs"
> &
  OAuthFlags &
  OpenApiFlags & { name: string; sessions: boolean };

export const program = new Command("patchbay-mcp-http")
  .description("Serves tools over MCP's Streamable HTTP, at /mcp.")
  .version(version)
  .argument("[module]", "a file whose default export is an array of tools, a registry or an orchestrator")
  .option("--openapi <file>", "serve an API's operations, with OPENAPI_TOKEN (needs @patchbay/openapi)")
  .option("--base-url <url>", "where that API is, in place of its document's server")
  .option("--host <address>", "the address to listen on", DEFAULT_HOST)
  .option("--port <number>", "the port to listen on; 0 picks a free one", toPort, DEFAULT_PORT)
  .addOption(new Option("--api-key <key>", "the bearer token that callers must send").env("MCP_API_KEY"))
  .option("--oauth-issuer <url>", "take access tokens from this issuer (needs @patchbay/oauth)")
  .option("--oauth-resource <url>", "this endpoint as clients dial it, such as https://box.example.com/mcp")
  .option("--oauth-scopes <scopes>", "what clients ask for at their first sign-in", toList)
  .option("--oauth-audience <name>", "the tokens' audience, if the issuer does not use the resource")
  .option("--allowed-hosts <names>", "the names that callers dial, such as box.example.com:8808", toList)
  .option("--allowed-origins <origins>", "other origins whose pages may call from a browser", toList)
  .option("--allow-insecure", "trust the network: need no key, and turn the Host check off")
  .addOption(
    new Option(
      "--write-tool-policy <policy>",
      "what to do with tools that write (default: warn, or require-allowlist with --allowlist)",
    ).choices(["warn", "require-allowlist", "permissive"]),
  )
  .option("--allowlist <tools>", "the writing tools that require-allowlist offers", toList)
  .option("--scopes <scopes>", "the scopes that callers hold", toList)
  .option("--no-sessions", "keep no sessions, as behind a load balancer")
  .option("--tasks", "let tools turn long calls into tasks")
  .option("--open-telemetry", "make spans, for a provider that is loaded with node --import")
  .option("--drain-ms <ms>", "how long running calls may go on at shutdown (default: 5000)", Number)
  .option("--name <name>", "the server's name", "patchbay")
  .action(serve);

async function serve(
  module: string | undefined,
  { name, sessions, openapi, baseUrl, ...flags }: Flags,
): Promise<void> {
  const server = createHttpMcpServer({
    ...(await loadServed(module, { openapi, baseUrl })),
    ...(await withOAuth(flags)),
    serverName: name,
    serverVersion: version,
    sessions: sessions && {},
  });
  await server.start().catch((cause) => {
    throw new Error(`Cannot listen (${cause.message}). Choose another --port or --host.`, { cause });
  });
  // The module's own timers and sockets must not keep the process alive.
  const stop = () => server.stop().then(() => process.exit());
  process.once("SIGINT", stop).once("SIGTERM", stop);

  console.log(`Serving MCP at ${server.url}`);
  if (flags.allowInsecure && (flags.apiKey ?? flags.oauthIssuer) === undefined) {
    console.error("warning: No key is set. Anyone who can reach the port can run these tools.");
  }
}

function toPort(text: string): number {
  if (!/^\s*\d+\s*$/.test(text) || Number(text) > 65535) {
    throw new InvalidArgumentError("It must be a number from 0 to 65535.");
  }
  return Number(text);
}

/** A list may be separated by commas or spaces, and its flag may be repeated. */
function toList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(/[\s,]+/).filter(Boolean)];
}
