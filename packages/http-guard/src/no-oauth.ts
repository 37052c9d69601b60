import type { MiddlewareHandler } from "hono";

const OAUTH_PATH = /\/\.well-known\/(oauth-|openid-configuration)|^\/register\/?$/;

/** After a 401, MCP clients look for OAuth and choke on a 404 that is not JSON. This tells them what to send. */
export function noOAuth(): MiddlewareHandler {
  return async (c, next) => {
    if (!OAUTH_PATH.test(c.req.path)) return next();
    const description =
      "This server does not use OAuth. Send a valid token in the header Authorization: Bearer <token>.";
    return c.json({ error: "oauth_not_supported", error_description: description }, 404);
  };
}
