import type { AuditActor, AuditEntry } from "@patchbay/srt-history";
import { parseTags, type Token, type TokenStore } from "@patchbay/tokens";
import { tokenAudit } from "./audit.ts";
import { assertMayGive, manages, parseRole } from "./rights.ts";
import { FieldError, type Rights, type User } from "./user.ts";
import type { Account, UserStore } from "./users.ts";

interface Parts {
  users: UserStore;
  tokens: TokenStore;
  actor: AuditActor;
  rights: Rights;
  audit(entry: AuditEntry): Promise<void>;
}

export type UserInput = Partial<Record<"name" | "password" | "role" | "tags", unknown>>;

const FIRST_ADMIN_IS_A_SETTING =
  "is the first admin, who is set where the gateway starts: by API_AUTH_USERNAME, and by API_AUTH_PASSWORD or the file patchbay.password";

export function assertStored(user: User): void {
  if (user.first_admin) throw new FieldError("user", FIRST_ADMIN_IS_A_SETTING);
}

/** What one manager may do to users, by REST or at the command line. Bad input throws a `FieldError`. */
export function manageUsers({ users, tokens, actor, rights, audit }: Parts) {
  const record = (action: string, { id, name }: User, details: object) =>
    audit({ actor, action, details: { id, name, ...details } });

  const tokensOf = async (user: User) => (await tokens.list()).filter(({ owner }) => owner === user.id);
  async function revoke(ended: Token[]): Promise<string[]> {
    for (const token of ended) {
      await tokens.revoke(token.id);
      await audit(tokenAudit(actor, { action: "revoke", token }));
    }
    return ended.map(({ name }) => name);
  }

  return {
    list: async () => (await users.list()).filter((user) => manages(rights, user)),

    async add({ name, password, ...input }: UserInput): Promise<User> {
      const given = { role: parseRole(input.role, "role"), tags: parseTags(input.tags) ?? rights.tags };
      assertMayGive(rights, given, "role");
      const user = await users.add({ name, password, ...given });
      await record("create_user", user, given);
      return user;
    },

    /**
     * What is undefined stays. Null as `tags` lifts the limit. A new password revokes the user's tokens, since whoever
     * had the old one could have made them.
     */
    async change(user: User, { password, ...input }: UserInput): Promise<Account & { revoked: string[] }> {
      assertStored(user);
      const role = input.role === undefined ? undefined : parseRole(input.role, "role");
      const tags = input.tags === undefined ? undefined : parseTags(input.tags);
      assertMayGive(rights, { role: role ?? user.role, tags: tags === undefined ? user.tags : tags }, "role");
      const account = await users.change(user, { role, tags, password });
      await record("update_user", user, {
        role,
        tags,
        ...(password !== undefined && { password: "changed" }),
      });
      return { ...account, revoked: password === undefined ? [] : await revoke(await tokensOf(user)) };
    },

    /** A grant is a sign-in by password, so it ends when the user changes that. */
    endGrants: async (user: User) => revoke((await tokensOf(user)).filter(({ client }) => client)),

    /** Resolves to the names of the user's tokens, which end with them. */
    async remove(user: User): Promise<string[]> {
      assertStored(user);
      const owned = await tokensOf(user);
      // This alone ends their logins and tokens. The rest is tidying up.
      await users.remove(user.id);
      await record("delete_user", user, {});
      return revoke(owned);
    },
  };
}
