import type { Verified, Verify } from "@patchbay/http-guard";
import { scopesFor } from "@patchbay/srt-toolkit";
import type { TokenStore, VerifiedToken } from "@patchbay/tokens";
import { roleIn } from "./people/rights.ts";

/** A token stores its level, not the scopes that the level grants, so it follows later versions' rules. */
function withScopes(verified: VerifiedToken | undefined): Verified | undefined {
  if (!verified) return undefined;
  const level = roleIn(verified.caller.scopes);
  // The prefix tells a token named "admin" from the person.
  const id = `token:${verified.caller.id}`;
  return { ...verified, caller: { ...verified.caller, id, scopes: level ? scopesFor(level) : [] } };
}

export function verifyToken(tokens: TokenStore): Verify {
  return async (secret) => withScopes(await tokens.verify(secret));
}

/** For a token whose holder has been recognised in another way, as that of an OAuth grant is. */
export function verifyTokenId(tokens: TokenStore): Verify {
  return async (id) => withScopes(await tokens.verifyById(id));
}
