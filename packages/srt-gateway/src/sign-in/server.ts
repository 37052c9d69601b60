import { DatabaseError } from "@patchbay/database";
import { ipv6Network } from "@patchbay/http-guard";
import { type Context, Hono } from "hono";
import { errors } from "oidc-provider";
import type { Door } from "../login/door.ts";
import type { People } from "../people/people.ts";
import { consentRoutes } from "./consent-routes.ts";
import { oauthRoutes } from "./oauth-routes.ts";
import { pageHeaders } from "./pages/layout.ts";
import { problemPage } from "./pages/problem-page.ts";
import { bridgeTo } from "./provider/bridge.ts";
import { CONSENT_PATH, PATHS } from "./provider/protocol.ts";
import { createProvider, type ProviderParts } from "./provider/provider.ts";
import type { PublicUrl } from "./public-url.ts";

interface ServerParts extends Omit<ProviderParts, "issuer"> {
  publicUrl: PublicUrl;
  people: People;
  door: Door;
}

/** All that is under `/oauth`. Importing this loads the OAuth library. */
export function createOAuthServer(parts: ServerParts): Hono {
  const { publicUrl, door, logger } = parts;
  const provider = createProvider({ ...parts, issuer: publicUrl.issuer });
  const bridge = bridgeTo(provider);
  const app = new Hono({ strict: false });

  function addressOf(c: Context): string {
    const address = door.addressOf(c) ?? "";
    // One site has all the addresses of its prefix to flood from.
    return ipv6Network(address, 48) ?? address;
  }

  app.use(pageHeaders);
  app.route("/", oauthRoutes({ bridge, publicUrl, addressOf }));
  app.route("/", consentRoutes({ ...parts, provider, bridge }));
  app.notFound((c) => c.json({ error: "Not found" }, 404));
  app.onError((err, c) => {
    if (err instanceof errors.OIDCProviderError && err.expose) return problemPage(c, 400);
    // An outage is logged once, as a condition.
    const isAway = err instanceof DatabaseError && err.code === "database_unreachable";
    logger[isAway ? "debug" : "error"]({ err }, "A step of a sign-in failed");
    const text = "The gateway cannot do this now. Try again shortly; its log has the cause.";
    if ([CONSENT_PATH, PATHS.authorization].some((path) => c.req.path.startsWith(path)))
      return problemPage(c, 503, text);
    // After `server_error`, a client would give up its refresh token and ask the person again.
    return c.json({ error: "temporarily_unavailable", error_description: text }, 503, { "Retry-After": "5" });
  });
  return app;
}
