import { tokenRoutes } from "@patchbay/tokens";
import { Hono } from "hono";
import { tokenAudit } from "../../people/audit.ts";
import { tokensOf } from "../../people/own-tokens.ts";
import { auditedUser } from "../../people/user.ts";
import { notingExcess } from "./fields.ts";
import type { PeopleParts } from "./parts.ts";
import { roleGuards, type SignedIn, withinAllowance } from "./signed-in.ts";

/** Each user's routes for the tokens that exist for them. */
export function ownTokenRoutes({ tokens, door, refusals, toolkit }: PeopleParts): Hono<SignedIn> {
  const routes = tokenRoutes<SignedIn>({
    store: tokens,
    takesTags: true,
    storeFor({ var: { login } }) {
      const own = tokensOf(tokens, login.user);
      const noting = notingExcess(refusals, login.user, "create_token");
      return { ...own, create: (input) => own.create(input).catch(noting) };
    },
    onChange: (change, c) => toolkit.recordAudit(tokenAudit(auditedUser(c.var.login.user), change)),
  });
  return new Hono<SignedIn>()
    .use(roleGuards(refusals).notOnWall("manage_tokens"), withinAllowance(door))
    .route("/", routes);
}
