import { hashSecret } from "@patchbay/tokens";
import { type Adapter, type AdapterFactory, errors, Provider } from "oidc-provider";
import { LIFETIMES } from "./protocol.ts";
import type { Records } from "./records.ts";

/** Calls that meet an expired access token together all refresh with the same token, which is no theft. */
const REUSE_GRACE_MS = 10_000;

const nothing = async () => undefined;
const KEEPS_NOTHING: Adapter = {
  upsert: nothing,
  find: nothing,
  findByUid: nothing,
  findByUserCode: nothing,
  consume: nothing,
  destroy: nothing,
  revokeByGrantId: nothing,
};

/** Whether the request that is being served comes from a client itself, and not from a person's browser. */
export const isClientCall = () => ["token", "revocation"].includes(Provider.ctx?.oidc.route ?? "");

/** The library's storage. A grant's id is that of its listed token, and ending that deletes all its records. */
export function adapterFor(records: Records, endGrant: (id: string) => Promise<void>): AdapterFactory {
  return (kind) => {
    // With no session, every sign-in asks for the password.
    if (kind === "Session") return KEEPS_NOTHING;
    if (kind === "Client") return clientAdapter(records);
    return {
      ...KEEPS_NOTHING,
      // The id is the secret itself.
      upsert: (id, { jti: _, ...payload }, seconds = 0) =>
        records.save(kind, id, {
          payload,
          seconds,
          tokenId: kind === "Grant" ? id : payload.grantId,
          stranger: kind === "Interaction" ? Provider.ctx?.ip : undefined,
        }),
      async find(id) {
        const record = await records.find(kind, id);
        if (!record) return undefined;
        const { payload, consumed_at } = record;
        const grace = kind === "RefreshToken" ? REUSE_GRACE_MS : Number.NEGATIVE_INFINITY;
        const consumed = consumed_at !== null && Date.now() - Date.parse(consumed_at) >= grace;
        return { ...payload, jti: id, ...(consumed && { consumed }) };
      },
      async consume(id) {
        const isFirst = await records.consume(kind, id);
        if (!isFirst && kind !== "RefreshToken") throw new errors.InvalidGrant("already used");
      },
      destroy: (id) => (kind === "Grant" ? endGrant(id) : records.remove(kind, id)),
    };
  };
}

function clientAdapter(records: Records): Adapter {
  return {
    ...KEEPS_NOTHING,
    upsert: (id, { client_secret: secret, ...metadata }) =>
      records.save("Client", id, {
        payload: { ...metadata, client_secret: secret && hashSecret(secret) },
        seconds: LIFETIMES.unapprovedClient,
        stranger: Provider.ctx?.ip,
      }),
    async find(id) {
      // A sign-in goes by a document as it is published now. A refresh goes by the copy that was approved.
      if (URL.canParse(id) && !isClientCall()) return undefined;
      const record = await records.find("Client", id);
      // No stranger can have the gateway fetch its keys.
      return isClientCall() && record?.stranger !== null ? undefined : record?.payload;
    },
  };
}
