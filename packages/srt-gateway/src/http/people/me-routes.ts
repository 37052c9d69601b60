import { loginLimit } from "@patchbay/http-guard";
import { Hono } from "hono";
import { abilitiesOf } from "../../people/abilities.ts";
import { assertStored, manageUsers } from "../../people/manage-users.ts";
import { passwordMatches } from "../../people/passwords.ts";
import { auditedUser, FieldError } from "../../people/user.ts";
import { fieldsOf, refusingBadInput } from "./fields.ts";
import type { PeopleParts } from "./parts.ts";
import { roleGuards, type SignedIn, withinAllowance } from "./signed-in.ts";

/** Who a login is and what it may do, and a change of their own password. */
export function meRoutes({ users, tokens, logins, door, refusals, toolkit }: PeopleParts) {
  const app = new Hono<SignedIn & { Variables: { guessedWrong?: true } }>();
  const action = "change_password";
  // Whoever finds a console left open must not be able to guess its password here.
  const limit = loginLimit({
    clientOf: (c) => c.var.caller.id,
    hasFailed: (c) => c.var.guessedWrong === true,
  });

  app.get("/", (c) => {
    const { id, name, role, tags, first_admin } = c.var.login.user;
    const abilities = abilitiesOf(c.var.login, toolkit.registry);
    return c.json({ data: { id, name, role, tags, first_admin, wall: c.var.login.wall, ...abilities } });
  });

  app.use("/password", roleGuards(refusals).notOnWall(action), withinAllowance(door), limit);
  app.put("/password", (c) =>
    refusingBadInput(c, async () => {
      const { user, secret } = c.var.login;
      const actor = auditedUser(user);
      const { current_password: current, password = "" } = fieldsOf(c.var.body, "body", [
        "current_password",
        "password",
      ]);
      assertStored(user);
      if (typeof current !== "string" || current === "")
        throw new FieldError("current_password", "can't be blank");
      if (!(await passwordMatches((await users.account(user.id))?.passwordHash, current))) {
        c.set("guessedWrong", true);
        await refusals.note({
          actor,
          action,
          refused: "password",
          reason: "The current password was wrong.",
        });
        throw new FieldError("current_password", "is wrong");
      }
      await logins.keep(secret, await users.change(user, { password }));
      await toolkit.recordAudit({ actor, action });
      await manageUsers({ users, tokens, actor, rights: user, audit: toolkit.recordAudit }).endGrants(user);
      return c.body(null, 204);
    }),
  );
  return app;
}
