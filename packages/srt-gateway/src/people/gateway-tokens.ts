import type { Logger } from "@patchbay/srt-toolkit";
import { openTokenStore, parseTags, type Token, type TokenStore } from "@patchbay/tokens";
import { common, rightsOf } from "./rights.ts";
import type { PeopleDb } from "./tables.ts";
import { tagIds, tagNames } from "./tag-limits.ts";
import { ROLES } from "./user.ts";
import { userStore } from "./users.ts";

export type OwnedToken = Token & { owner_name?: string | null };

/** The gateway's tokens. Each is limited to tags by name, and never does more than its owner may now. */
export async function openGatewayTokens(db: PeopleDb, logger?: Logger): Promise<TokenStore> {
  const users = userStore(db);

  async function standing(stored: Token[]): Promise<Token[]> {
    const limits = await tagNames(
      db,
      stored.map(({ tags }) => tags),
    );
    const owners = stored.some(({ owner }) => owner) ? await users.list() : [];
    const ownerById = new Map(owners.map((user) => [user.id, user]));
    return stored.flatMap<OwnedToken>((one, index) => {
      const token = { ...one, tags: limits[index] ?? null, owner_name: null };
      if (token.owner === null) return token;
      const owner = ownerById.get(token.owner);
      if (!owner) return [];
      const { role, tags } = common(rightsOf(token), owner);
      return { ...token, scope: role, tags, owner_name: owner.name };
    });
  }

  const store = await openTokenStore({ db, logger, scopes: ROLES, defaultScope: "admin", standing });
  return {
    ...store,
    async create(input) {
      const names = parseTags(input.tags);
      return store.create({ ...input, tags: names && (await tagIds(db, names)) });
    },
  };
}
