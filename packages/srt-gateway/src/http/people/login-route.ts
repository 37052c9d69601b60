import { readJson } from "@patchbay/http-guard";
import { Hono } from "hono";
import { ALLOWANCE_SPENT } from "../../login/allowance.ts";
import { auditedUser } from "../../people/user.ts";
import type { PeopleParts } from "./parts.ts";

const MAX_LOGIN_BYTES = 4096;

export function loginRoute({ logins, door, toolkit, logger }: PeopleParts): Hono {
  return new Hono().post("/", door.limit, async (c) => {
    const body = await readJson(c.req.raw, { maxBytes: MAX_LOGIN_BYTES });
    if (!body.ok && body.problem.status === 413) return c.json({ error: body.problem.message }, 413);
    const given = body.ok ? credentialsIn(body.value) : undefined;
    if (!given) return c.json({ error: "Invalid request format" }, 400);

    const address = door.addressOf(c);
    const login = await logins.logIn(given);
    if (!login) {
      // Not the user name: people type their password there by mistake.
      logger.warn({ address }, "Refused a login");
      return c.json({ error: "Invalid username or password" }, 401);
    }
    const { user, wall, secret } = login;
    if (!door.mayWrite(user)) {
      await logins.logOut(secret);
      return c.json({ error: ALLOWANCE_SPENT }, 429);
    }
    await toolkit.recordAudit({
      actor: auditedUser(user),
      action: "login",
      details: { address, ...(wall && { wall }) },
    });
    return c.json({ token: secret, user: user.name });
  });
}

function credentialsIn(body: unknown) {
  const { user, password, wall } = (body as { login?: Record<string, unknown> } | undefined)?.login ?? {};
  // Read as false, `"wall": "true"` would leave an admin's login on a screen that nobody minds.
  const isWellFormed =
    typeof user === "string" && typeof password === "string" && typeof (wall ?? false) === "boolean";
  return isWellFormed ? { user, password, wall: wall === true } : undefined;
}
