import type { ProtectedResource } from "../http/app.ts";
import { importOptional } from "./optional-package.ts";

export interface OAuthFlags {
  oauthIssuer?: string;
  oauthResource?: string;
  oauthScopes?: string[];
  oauthAudience?: string;
}

/** Turns the --oauth flags among these into the server's `oauth` option. */
export async function withOAuth<Flags extends OAuthFlags>(flags: Flags) {
  const {
    oauthIssuer: issuer,
    oauthResource: resource,
    oauthScopes: scopes,
    oauthAudience: audience,
    ...rest
  } = flags;
  if ((issuer ?? resource ?? scopes ?? audience) === undefined) return { ...rest, oauth: undefined };
  if (!issuer || !resource) {
    throw new Error("OAuth needs both --oauth-issuer and --oauth-resource, the URL that clients dial.");
  }
  const { createOAuth } = await importOptional("@patchbay/oauth", "--oauth-issuer");
  const { MCP_OAUTH_CLIENT_ID: clientId, MCP_OAUTH_CLIENT_SECRET: clientSecret } = process.env;
  const introspection = clientId || clientSecret ? { clientId, clientSecret } : undefined;
  const oauth: ProtectedResource = createOAuth({
    issuer,
    resource,
    scopes,
    audience,
    introspection,
  });
  return { ...rest, oauth };
}
