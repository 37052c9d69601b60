import { type BearerEnv, bearerGuard, type JsonBodyEnv } from "@patchbay/http-guard";
import type { Context, MiddlewareHandler } from "hono";
import { ALLOWANCE_SPENT } from "../../login/allowance.ts";
import type { Door } from "../../login/door.ts";
import type { Login, Logins } from "../../login/logins.ts";
import type { Refusals } from "../../people/refusals.ts";
import { needsRole } from "../../people/rights.ts";
import { auditedUser, callerOf } from "../../people/user.ts";

export type SignedIn = BearerEnv & JsonBodyEnv & { Variables: { login: Login & { secret: string } } };

/** Admits a login, and sets `c.var.login` beside the caller. */
export function signedIn(logins: Logins): MiddlewareHandler<SignedIn> {
  return (c, next) => {
    async function verify(secret: string) {
      const found = await logins.verify(secret);
      if (found) c.set("login", { user: found.user, wall: found.wall, secret });
      return found;
    }
    // 403 rather than 401, as HydraSRT answers.
    return bearerGuard({ verify, status: 403 })(c as Context, next);
  };
}

/** For the changes that any role may make. */
export function withinAllowance(door: Door): MiddlewareHandler<SignedIn> {
  return async (c, next) =>
    c.req.method === "GET" || door.mayWrite(c.var.login.user)
      ? next()
      : c.json({ error: ALLOWANCE_SPENT }, 429);
}

/** The code tells it from the 403 of a login that has ended. */
export const forbidden = (c: Context, error: string) => c.json({ error, code: "forbidden" }, 403);

/** Guards for what not every login may do. Each is given the name under which a refusal is recorded. */
export function roleGuards(refusals: Refusals) {
  const guard =
    (reasonOf: (login: Login) => string | false) =>
    (action: string): MiddlewareHandler<SignedIn> =>
    async (c, next) => {
      const reason = reasonOf(c.var.login);
      if (!reason) return next();
      await refusals.note({ actor: auditedUser(c.var.login.user), action, refused: "scope", reason });
      return forbidden(c, reason);
    };
  return {
    adminOnly: guard(({ user }) => user.role !== "admin" && needsRole("admin", callerOf(user))),
    notOnWall: guard(({ wall }) => wall && "A wall only watches. Sign in as yourself for this."),
  };
}
