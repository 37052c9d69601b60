import type { Verified } from "@patchbay/http-guard";
import type { SrtToolkit } from "@patchbay/srt-toolkit";
import { type Token, TokenError, type TokenStore } from "@patchbay/tokens";
import type { Client } from "oidc-provider";
import { tokenAudit } from "../../people/audit.ts";
import { createTokenAs } from "../../people/own-tokens.ts";
import { auditedUser, type User } from "../../people/user.ts";
import { verifyTokenId } from "../../token-access.ts";
import type { Asker } from "../clients/metadata.ts";
import { LIFETIMES } from "./protocol.ts";
import type { Records } from "./records.ts";

/** The library's 256 random bits. */
const ACCESS_TOKEN_LENGTH = 43;

interface GrantParts {
  tokens: TokenStore;
  records: Records;
  toolkit: Pick<SrtToolkit, "recordAudit">;
}

interface Approval {
  user: User;
  scope: string;
  client: Client;
  asker: Asker;
}

export type Grants = ReturnType<typeof createGrants>;

/** A grant is a listed token whose own secret nobody has, so all that holds for tokens holds for it. */
export function createGrants({ tokens, records, toolkit }: GrantParts) {
  const verifyId = verifyTokenId(tokens);
  const keep = (client: Client) =>
    records.save("Client", client.clientId, { payload: client.metadata(), seconds: LIFETIMES.unusedClient });

  async function createNumbered({ user, scope, asker }: Approval): Promise<Token> {
    // It lapses unless the client collects it.
    const fields = { scope, client: asker.destination, expires: `${LIFETIMES.signIn}s` };
    const name = `${asker.name} for ${user.name}`.slice(0, 90).replace(/\p{Cs}$/u, "");
    for (let number = 1; ; number++) {
      try {
        const named = { ...fields, name: number === 1 ? name : `${name} (${number})` };
        const { token: _secret, ...token } = await createTokenAs(tokens, user, named);
        return token;
      } catch (error) {
        if (!(error instanceof TokenError && error.errors.name?.includes("has already been taken")))
          throw error;
      }
    }
  }

  return {
    /** Resolves to the grant's id. Throws a `TokenError` for what the user may not grant. */
    async approve(approval: Approval): Promise<string> {
      const token = await createNumbered(approval);
      await toolkit.recordAudit(tokenAudit(auditedUser(approval.user), { action: "create", token }));
      await keep(approval.client);
      return token.id;
    },

    stands: async (id: string) => (await verifyId(id)) !== undefined,

    async renew(id: string, client: Client): Promise<void> {
      await tokens.extend(id, `${LIFETIMES.unusedGrant}s`);
      await keep(client);
    },

    /** For a client that signs out, and for a spent code or refresh token that is used again. */
    async end(id: string): Promise<void> {
      const token = await tokens.revoke(id);
      if (!token) return;
      const actor = { id: `token:${id}`, name: token.name, kind: "token" } as const;
      await toolkit.recordAudit(tokenAudit(actor, { action: "revoke", token }));
    },

    /** Who holds an access token, and until when. */
    async verify(secret: string): Promise<(Verified & { expiresAt: number }) | undefined> {
      // A plain token is shorter, and is spared the query.
      if (secret.length < ACCESS_TOKEN_LENGTH) return undefined;
      const record = await records.find("AccessToken", secret);
      if (!record?.token_id) return undefined;
      const verified = await verifyId(record.token_id);
      return verified && { ...verified, expiresAt: Date.parse(record.expires_at) };
    },

    async sweep(): Promise<void> {
      for (const { id, client, expires_at } of await tokens.list())
        if (client && expires_at && Date.parse(expires_at) <= Date.now()) await tokens.revoke(id);
      await records.sweep();
    },
  };
}
