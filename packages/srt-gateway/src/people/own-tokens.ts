import { type ManagedTokens, type NewToken, parseTags, type Token, type TokenStore } from "@patchbay/tokens";
import { assertMayGive, manages, parseRole, rightsOf } from "./rights.ts";
import { FieldError, type User } from "./user.ts";

const MOST_TOKENS_EACH = 100;

/** Makes a token that acts for a user. It has their role and tags, unless it asks for less. */
export async function createTokenAs(tokens: TokenStore, user: User, input: Omit<NewToken, "owner">) {
  const role = parseRole(input.scope ?? user.role, "scope");
  if (user.tags?.length === 0) throw new FieldError("tags", "of yours have all been deleted: ask an admin");
  const tags = parseTags(input.tags) ?? user.tags;
  assertMayGive(user, { role, tags }, "scope");
  const isTrusted = user.role === "admin" && user.tags === null;
  if (!isTrusted && (await tokens.list()).filter(({ owner }) => owner === user.id).length >= MOST_TOKENS_EACH)
    throw new FieldError(
      "token",
      `is one too many: a user may have ${MOST_TOKENS_EACH}, so revoke one first`,
    );
  return tokens.create({ ...input, scope: role, tags, owner: user.id });
}

/** The tokens that exist for a user: their own, and for an admin also all within their tags. */
export function tokensOf(tokens: TokenStore, user: User): ManagedTokens {
  const isTheirs = (token: Token) => token.owner === user.id || manages(user, rightsOf(token));
  const list = async () => (await tokens.list()).filter(isTheirs);
  const has = async (id: string) => (await list()).some((token) => token.id === id);
  return {
    list,
    create: (input) => createTokenAs(tokens, user, input),
    rename: async (id, name) => ((await has(id)) ? tokens.rename(id, name) : undefined),
    revoke: async (id) => ((await has(id)) ? tokens.revoke(id) : undefined),
  };
}
