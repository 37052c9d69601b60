import { type Context, Hono } from "hono";
import { ROLES } from "../people/user.ts";
import { AUTH_METHODS, GRANT_TYPES, PATHS, SIGNING_ALGORITHMS } from "./provider/protocol.ts";
import { MCP_PATH, type PublicUrl } from "./public-url.ts";

const RESOURCE_METADATA = "/.well-known/oauth-protected-resource";

/** The two documents by which a client finds its way to sign in. */
export function discoveryRoutes({ issuer, originFor }: PublicUrl): Hono {
  const app = new Hono();

  app.get(`${RESOURCE_METADATA}/*`, (c) => {
    const { pathname, search } = new URL(c.req.url);
    const path = pathname.slice(RESOURCE_METADATA.length);
    if (!MCP_PATH.test(path)) return c.notFound();
    return c.json({
      // A strict client takes only the very URL that it dialled (RFC 9728, 3.3).
      resource: originFor(c.req.header("host")) + (search ? (path || "/") + search : path),
      resource_name: "Patchbay",
      authorization_servers: [issuer],
      scopes_supported: ROLES,
      bearer_methods_supported: ["header"],
    });
  });

  // The library's own document would also offer OpenID Connect, which is not served.
  app.get("/.well-known/oauth-authorization-server", (c) =>
    c.json({
      issuer,
      authorization_endpoint: issuer + PATHS.authorization,
      token_endpoint: issuer + PATHS.token,
      registration_endpoint: issuer + PATHS.registration,
      revocation_endpoint: issuer + PATHS.revocation,
      scopes_supported: ROLES,
      response_types_supported: ["code"],
      response_modes_supported: ["query"],
      grant_types_supported: GRANT_TYPES,
      code_challenge_methods_supported: ["S256"],
      token_endpoint_auth_methods_supported: AUTH_METHODS,
      token_endpoint_auth_signing_alg_values_supported: SIGNING_ALGORITHMS,
      revocation_endpoint_auth_methods_supported: AUTH_METHODS,
      revocation_endpoint_auth_signing_alg_values_supported: SIGNING_ALGORITHMS,
      authorization_response_iss_parameter_supported: true,
      client_id_metadata_document_supported: true,
    }),
  );
  return app;
}

/** The WWW-Authenticate header for a refused MCP request. */
export function challenge(c: Context, { originFor }: PublicUrl): string {
  const { pathname, search } = new URL(c.req.url);
  const dialled = (pathname === "/" ? "" : pathname) + search.replaceAll("\\", "%5C");
  const metadata = originFor(c.req.header("host")) + RESOURCE_METADATA + dialled;
  const error = c.req.header("authorization") ? 'error="invalid_token", ' : "";
  return `Bearer ${error}resource_metadata="${metadata}", scope="${ROLES.join(" ")}"`;
}
