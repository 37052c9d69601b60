export { isLoopback, isWildcard } from "./addresses.ts";
export {
  type BearerEnv,
  type BearerGuardOptions,
  bearerGuard,
  bearerToken,
  type Caller,
  type Verified,
  type Verify,
} from "./bearer-guard.ts";
export { type ClientAddress, clientAddress, ipv6Network } from "./client-address.ts";
export type { HostGuardOptions } from "./host-check.ts";
export { hostGuard } from "./host-guard.ts";
export { type JsonBodyEnv, jsonBody } from "./json-body.ts";
export { type LoginLimitOptions, loginLimit } from "./login-limit.ts";
export { noOAuth } from "./no-oauth.ts";
export { type BodyProblem, type JsonLimits, type JsonResult, readJson } from "./read-json.ts";
export { assertSafeBind, type SafeBindOptions } from "./safe-bind.ts";
export { secretsMatch, staticKey } from "./static-key.ts";
