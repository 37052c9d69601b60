export { parseName, parseTags } from "./fields.ts";
export { createSecret, hashSecret } from "./secrets.ts";
export { type Token, TokenError } from "./token.ts";
export {
  type ManagedTokens,
  type TokenChange,
  type TokenRoutesOptions,
  tokenRoutes,
} from "./token-routes.ts";
export {
  type NewToken,
  openTokenStore,
  type TokenStore,
  type TokenStoreOptions,
  type VerifiedToken,
} from "./token-store.ts";
