import { type Context, Hono } from "hono";
import { manageUsers, type UserInput } from "../../people/manage-users.ts";
import { auditedUser, FieldError, type User } from "../../people/user.ts";
import { fieldsOf, notingExcess, refusingBadInput } from "./fields.ts";
import type { PeopleParts } from "./parts.ts";
import { roleGuards, type SignedIn } from "./signed-in.ts";

const SETTABLE = ["name", "password", "role", "tags"];

/** An admin's routes for the users within their tags. */
export function userRoutes({ users, tokens, refusals, toolkit }: PeopleParts): Hono<SignedIn> {
  const app = new Hono<SignedIn>();
  const { adminOnly } = roleGuards(refusals);

  function managerOf(c: Context<SignedIn>) {
    const { user } = c.var.login;
    return manageUsers({ users, tokens, actor: auditedUser(user), rights: user, audit: toolkit.recordAudit });
  }

  const withUser =
    (respond: (c: Context<SignedIn>, user: User) => Promise<Response>) => (c: Context<SignedIn>) =>
      refusingBadInput(c, async () => {
        const user = (await managerOf(c).list()).find(({ id }) => id === c.req.param("id"));
        return user ? respond(c, user) : c.json({ errors: { detail: "Not Found" } }, 404);
      });

  app.get("/", adminOnly("list_users"), async (c) => c.json({ data: await managerOf(c).list() }));

  app.post("/", adminOnly("create_user"), (c) =>
    refusingBadInput(c, async () => {
      const input = fieldsOf(fieldsOf(c.var.body, "body", ["user"]).user, "user", SETTABLE);
      const user = await managerOf(c)
        .add(input)
        .catch(notingExcess(refusals, c.var.login.user, "create_user"));
      return c.json({ data: user }, 201);
    }),
  );

  app.put(
    "/:id",
    adminOnly("update_user"),
    withUser(async (c, user) => {
      const self = c.var.login.user;
      const input = changeIn(c.var.body, user);
      if (user.id === self.id && !user.first_admin && input.password !== undefined)
        throw new FieldError("password", "is your own, so changing it takes the current one");
      const account = await managerOf(c)
        .change(user, input)
        .catch(notingExcess(refusals, self, "update_user"));
      return c.json({ data: account.user });
    }),
  );

  app.delete(
    "/:id",
    adminOnly("delete_user"),
    withUser(async (c, user) => c.json({ data: { revoked_tokens: await managerOf(c).remove(user) } })),
  );
  return app;
}

/** Null and "" leave a field as it is, so only `clear` lifts a limit. A listed user may be sent back whole. */
function changeIn(body: unknown, stored: User): UserInput {
  const { user = {}, clear } = fieldsOf(body, "body", ["user", "clear"]);
  const given = Object.entries(fieldsOf(user, "user", [...new Set([...SETTABLE, ...Object.keys(stored)])]));
  const isNews = ([key, value]: [string, unknown]) =>
    value !== null && value !== "" && JSON.stringify(value) !== JSON.stringify(stored[key as keyof User]);
  const { name, password, role, tags } = Object.fromEntries(given.filter(isNews));
  if (name !== undefined) throw new FieldError("name", "cannot be changed: add a new user");

  const cleared = clear ?? [];
  if (!Array.isArray(cleared) || cleared.some((field) => field !== "tags"))
    throw new FieldError("clear", 'can only be ["tags"]');
  if (cleared.length > 0 && tags !== undefined) throw new FieldError("tags", "can't be both set and cleared");
  return { password, role, tags: cleared.length > 0 ? null : tags };
}
