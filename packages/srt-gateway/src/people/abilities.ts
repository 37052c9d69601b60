import type { ToolRegistry } from "@patchbay/tool-registry";
import { rolesUpTo } from "./rights.ts";
import { callerOf, type User } from "./user.ts";

/** Their scope admits a caller who is limited to tags, but every call of theirs is refused. */
const FOR_ALL_ROUTES = /^(drain_node|(create|update|delete)_(tag|interface))$/;

/** What a login may do, so that a console can leave out the rest. It allows nothing: each call is judged when it is made. */
export function abilitiesOf({ user, wall }: { user: User; wall: boolean }, registry: ToolRegistry) {
  const isAdmin = user.role === "admin";
  const tools = registry
    .list({ caller: callerOf(user) })
    .map(({ name }) => name)
    .filter((name) => !(user.tags && FOR_ALL_ROUTES.test(name)))
    .filter((name) => !(user.tags?.length === 0 && name === "create_route"));
  const others = {
    manage_tokens: !wall,
    manage_users: isAdmin,
    change_password: !wall && !user.first_admin,
    reveal_secrets: isAdmin,
  };
  return {
    may: [...tools, ...Object.entries(others).flatMap(([name, may]) => (may ? name : []))],
    may_give: rolesUpTo(user.role),
  };
}
