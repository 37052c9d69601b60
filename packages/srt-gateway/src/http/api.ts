import { jsonBody } from "@patchbay/http-guard";
import type { QuestionStore } from "@patchbay/tool-registry-mcp";
import { Hono } from "hono";
import type { Kysely } from "kysely";
import { auditedUser } from "../people/user.ts";
import { onceOnly } from "../repeats/once-only.ts";
import type { GatewayTables } from "../storage/migrations.ts";
import { formRoutes } from "./form-routes.ts";
import { loginRoute } from "./people/login-route.ts";
import { meRoutes } from "./people/me-routes.ts";
import type { PeopleParts } from "./people/parts.ts";
import { roleGuards, type SignedIn, signedIn } from "./people/signed-in.ts";
import { ownTokenRoutes } from "./people/token-routes.ts";
import { userRoutes } from "./people/user-routes.ts";
import { toolRoutes } from "./tool-routes.ts";
import { uniqueName } from "./unique-name.ts";

export interface ApiParts extends PeopleParts {
  db: Kysely<GatewayTables>;
  /** Where the nodes of a cluster keep the questions that wait for an answer. */
  questions?: QuestionStore | undefined;
}

/** The REST API under `/api`: logging in, and all that a login may do. A route with no guard is for every role. */
export function apiRoutes(parts: ApiParts): Hono<SignedIn> {
  const { logins, refusals, toolkit, questions } = parts;
  const app = new Hono<SignedIn>();
  const { adminOnly } = roleGuards(refusals);

  app.use((c, next) => {
    c.header("Cache-Control", "no-store");
    return next();
  });
  app.route("/login", loginRoute(parts));
  app.use(signedIn(logins), jsonBody(), onceOnly(parts.db));

  app.post("/logout", async (c) => {
    await logins.logOut(c.var.login.secret);
    await toolkit.recordAudit({ actor: auditedUser(c.var.login.user), action: "logout" });
    return c.body(null, 204);
  });
  app.route("/me", meRoutes(parts));
  app.route("/users", userRoutes(parts));
  app.route("/tokens", ownTokenRoutes(parts));

  app.use("/forms/*", adminOnly("open_form"));
  app.route("/forms", formRoutes(toolkit));
  app.post("/routes/:id/preview", async (c) => {
    const [view] = await toolkit.control.views(c.var.caller, c.req.param("id"));
    if (!view) return c.json({ error: "Not found" }, 404);
    return c.json({
      data: { path: await toolkit.control.playback.previewPath(view.route.id, c.var.caller.id) },
    });
  });
  app.post("/tools/:name{create_route|update_route}", uniqueName(toolkit));
  app.route("/tools", toolRoutes(toolkit.registry, questions));
  return app;
}
