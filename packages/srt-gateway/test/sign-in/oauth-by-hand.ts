import { hash } from "node:crypto";
import { browserByHand } from "./browser-by-hand.ts";

export const CALLBACK = "https://assistant.test/callback";
const VERIFIER = "v".repeat(43);

/** OAuth request by request, for what the SDKs would never send. */
export function oauthByHand(origin, send = fetch) {
  async function post(path, init) {
    const response = await send(origin + path, { method: "POST", ...init });
    const text = await response.text();
    return {
      status: response.status,
      headers: response.headers,
      ...(text.startsWith("{") && JSON.parse(text)),
    };
  }
  const json = { "content-type": "application/json" };
  const form = (path) => (fields) => post(path, { body: new URLSearchParams(fields) });
  const token = form("/oauth/token");

  function register(metadata = {}, headers = {}) {
    const defaults = { client_name: "Helper", redirect_uris: [CALLBACK], token_endpoint_auth_method: "none" };
    const body = JSON.stringify({ ...defaults, ...metadata });
    return post("/oauth/register", { body, headers: { ...json, ...headers } });
  }

  function authorizeUrl(params) {
    const pkce = { code_challenge: hash("sha256", VERIFIER, "base64url"), code_challenge_method: "S256" };
    const all = { response_type: "code", redirect_uri: CALLBACK, state: "s", ...pkce, ...params };
    return `${origin}/oauth/authorize?${new URLSearchParams(Object.entries(all).filter(([, it]) => it))}`;
  }

  const exchange = (fields) =>
    token({ grant_type: "authorization_code", code_verifier: VERIFIER, ...fields });

  async function codeFor(client_id, who, params = {}) {
    const sentTo = await browserByHand(origin, send).approve(authorizeUrl({ client_id, ...params }), who);
    return sentTo.searchParams.get("code");
  }

  return {
    register,
    authorizeUrl,
    codeFor,
    exchange,
    revoke: form("/oauth/revoke"),
    browser: () => browserByHand(origin, send),
    refresh: ({ client_id, refresh_token }, more = {}) =>
      token({ grant_type: "refresh_token", client_id, refresh_token, ...more }),
    async signIn(who) {
      const { client_id } = await register();
      return { client_id, ...(await exchange({ client_id, code: await codeFor(client_id, who) })) };
    },
    mcp: ({ access_token }, path = "/mcp") =>
      post(path, {
        headers: { ...json, accept: "application/json", authorization: `Bearer ${access_token}` },
        body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
      }),
  };
}
