import { expect, onTestFinished } from "vitest";

const INFO = { name: "test", version: "1.0.0" };

const SDKS = {
  2025: async () => ({
    ...(await import("@modelcontextprotocol/sdk/client/index.js")),
    ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")),
    options: {},
    finish: (transport, answer) => transport.finishAuth(answer.searchParams.get("code")),
  }),
  2026: async () => ({
    ...(await import("@modelcontextprotocol/client")),
    options: { versionNegotiation: { mode: { pin: "2026-07-28" } } },
    finish: (transport, answer) => transport.finishAuth(answer.searchParams),
  }),
};

/**
 * One of the official SDK's clients, given nothing but a URL. `person` takes the address to sign in at, and resolves
 * to the one at which the browser ends.
 */
export async function connectAssistant(url, { era, person, redirectUrl, name = "Helper", ...more }) {
  const { Client, StreamableHTTPClientTransport, options, finish } = await SDKS[era]();
  const kept = {};
  const keeping = (key) => ({
    [key]: () => kept[key],
    [`save${key[0].toUpperCase()}${key.slice(1)}`]: (value) => Object.assign(kept, { [key]: value }),
  });
  const authProvider = {
    redirectUrl,
    clientMetadata: { client_name: name, redirect_uris: [redirectUrl] },
    redirectToAuthorization: (signInUrl) => Object.assign(kept, { signInUrl }),
    invalidateCredentials: () => Object.assign(kept, { tokens: undefined }),
    ...Object.assign({}, ...["clientInformation", "tokens", "codeVerifier", "discoveryState"].map(keeping)),
    ...more,
  };
  const transport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });

  const first = transport();
  await expect(new Client(INFO, options).connect(first)).rejects.toThrow(/Unauthorized/);
  await finish(first, await person(kept.signInUrl));
  const client = new Client(INFO, options);
  await client.connect(transport());
  onTestFinished(() => client.close());
  return { client, kept, toolNames: async () => (await client.listTools()).tools.map(({ name }) => name) };
}
