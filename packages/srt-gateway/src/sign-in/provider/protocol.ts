export const PATHS = {
  authorization: "/oauth/authorize",
  token: "/oauth/token",
  registration: "/oauth/register",
  revocation: "/oauth/revoke",
};
export const CONSENT_PATH = "/oauth/sign-in";

export const GRANT_TYPES = ["authorization_code", "refresh_token"];
/** Not `client_secret_jwt`, for which the secret itself would have to be kept. */
export const AUTH_METHODS = ["none", "client_secret_basic", "client_secret_post", "private_key_jwt"] as const;
export const SIGNING_ALGORITHMS = ["RS256", "PS256", "ES256", "EdDSA"] as const;

/** What every spelling of the MCP endpoint's URL becomes, once it is known to be this gateway's. */
export const RESOURCE = "urn:patchbay:mcp";

const DAY = 24 * 60 * 60;
/** In seconds. */
export const LIFETIMES = {
  signIn: 15 * 60,
  code: 5 * 60,
  accessToken: 60 * 60,
  unusedGrant: 90 * DAY,
  unapprovedClient: 30 * DAY,
  unusedClient: 365 * DAY,
  /** For a record that ends with its listed token. */
  endless: 36_500 * DAY,
};
