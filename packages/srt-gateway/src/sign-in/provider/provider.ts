import { generateKeyPairSync } from "node:crypto";
import { secretsMatch } from "@patchbay/http-guard";
import type { Logger } from "@patchbay/srt-toolkit";
import { hashSecret } from "@patchbay/tokens";
import { type Client, type Configuration, interactionPolicy, Provider } from "oidc-provider";
import { messageOf } from "../../errors.ts";
import { ROLES } from "../../people/user.ts";
import { fetchPublic } from "../clients/fetch-public.ts";
import { tidyMetadata } from "../clients/metadata.ts";
import { adapterFor, isClientCall } from "./adapter.ts";
import type { Grants } from "./grants.ts";
import {
  AUTH_METHODS,
  CONSENT_PATH,
  GRANT_TYPES,
  LIFETIMES,
  PATHS,
  RESOURCE,
  SIGNING_ALGORITHMS,
} from "./protocol.ts";
import type { Records } from "./records.ts";

const MAX_FETCHES = 64;

export interface ProviderParts {
  issuer: string;
  /** Signs the cookie of a sign-in under way. The nodes of a cluster share it. */
  cookieKey: string;
  records: Records;
  grants: Grants;
  logger: Logger;
}

const off = { enabled: false };
const FEATURES: Configuration["features"] = {
  devInteractions: off,
  dPoP: off,
  pushedAuthorizationRequests: off,
  rpInitiatedLogout: off,
  userinfo: off,
  registration: { enabled: true, issueRegistrationAccessToken: false },
  revocation: { enabled: true, allowedPolicy: (_ctx, client, token) => token.clientId === client.clientId },
  clientIdMetadataDocument: {
    enabled: true,
    ack: "draft-03",
    allowFetch: () => !isClientCall(),
    allowClient: () => !isClientCall(),
  },
  resourceIndicators: {
    defaultResource: () => RESOURCE,
    getResourceServerInfo: () => ({ scope: ROLES.join(" "), accessTokenFormat: "opaque" }),
  },
};

/** oidc-provider, cut down to OAuth 2.1: codes with PKCE, opaque tokens, and refresh tokens that rotate. */
export function createProvider({ issuer, cookieKey, records, grants, logger }: ProviderParts): Provider {
  const { Check, Prompt } = interactionPolicy;
  const isUndecided = new Check("undecided", "a person must decide", (ctx) => !ctx.oidc.result?.consent);
  // The library wants a key for ID tokens. None is issued, so this one signs nothing.
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });

  const provider = new Provider(issuer, {
    adapter: adapterFor(records, grants.end),
    features: FEATURES,
    routes: PATHS,
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    cookies: {
      keys: [cookieKey],
      names: { session: "patchbay_unused", interaction: "patchbay_sign_in", resume: "patchbay_resume" },
    },
    responseTypes: ["code"],
    pkce: { required: () => true },
    clientAuthMethods: AUTH_METHODS,
    enabledJWA: { clientAuthSigningAlgValues: SIGNING_ALGORITHMS },
    clientDefaults: { grant_types: GRANT_TYPES, id_token_signed_response_alg: "ES256" },
    extraClientMetadata: {
      properties: ["application_type"],
      validator: (_ctx, _key, _value, metadata) => tidyMetadata(metadata),
    },
    fetch: fetcher(logger),
    fetchResponseBodyLimits: { "client_id metadata document": 8192 },
    interactions: {
      policy: [new Prompt({ name: "consent" }, isUndecided)],
      url: (_ctx, { uid }) => `${CONSENT_PATH}/${uid}`,
    },
    findAccount: async (_ctx, accountId, token) =>
      token?.grantId && !(await grants.stands(token.grantId))
        ? undefined
        : { accountId, claims: () => ({ sub: accountId }) },
    expiresWithSession: () => false,
    issueRefreshToken: () => true,
    rotateRefreshToken: true,
    revokeGrantPolicy: () => true,
    ttl: {
      Interaction: LIFETIMES.signIn,
      Session: 1,
      AuthorizationCode: LIFETIMES.code,
      AccessToken: LIFETIMES.accessToken,
      RefreshToken: LIFETIMES.unusedGrant,
      Grant: LIFETIMES.endless,
    },
    renderError(ctx, problem) {
      ctx.body = problem;
    },
  });

  provider.Client.prototype.compareClientSecret = function (this: Client, given) {
    return secretsMatch(hashSecret(given), this.clientSecret ?? "");
  };
  provider.use(async (ctx, next) => {
    await next();
    if (ctx.path !== PATHS.token || ctx.status !== 200) return;
    const { Grant, Client } = ctx.oidc.entities;
    // The old refresh token is spent, so the answer must go out whatever becomes of this.
    await grants
      .renew(Grant.jti, Client)
      .catch((err) => logger.warn({ err }, "Could not extend a grant's life"));
  });
  return provider;
}

/** Every URL that the library fetches is one that a client supplied. */
function fetcher(logger: Logger): Configuration["fetch"] {
  let running = 0;
  return async (url) => {
    try {
      if (++running > MAX_FETCHES) throw new Error("Too many documents are being fetched.");
      return await fetchPublic(String(url));
    } catch (error) {
      // Only the log has the reason, which would tell a stranger about the network.
      const host = URL.parse(String(url))?.host;
      logger.warn({ host, reason: messageOf(error) }, "Could not fetch a client's document");
      throw error;
    } finally {
      running--;
    }
  };
}
