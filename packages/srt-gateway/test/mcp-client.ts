import { onTestFinished } from "vitest";

const INFO = { name: "test", version: "1.0.0" };

/** Each SDK loads only when a test asks for it: loading both would cost more than most tests do. */
const ERAS = {
  2025: async (capabilities) => {
    const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
    const { StreamableHTTPClientTransport } = await import(
      "@modelcontextprotocol/sdk/client/streamableHttp.js"
    );
    const { ElicitRequestSchema } = await import("@modelcontextprotocol/sdk/types.js");
    return [new Client(INFO, { capabilities }), StreamableHTTPClientTransport, ElicitRequestSchema];
  },
  2026: async (capabilities) => {
    const { Client, StreamableHTTPClientTransport } = await import("@modelcontextprotocol/client");
    const client = new Client(INFO, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } });
    return [client, StreamableHTTPClientTransport, "elicitation/create"];
  },
};

/** Connects one of the official SDK's clients to an `/mcp` URL. With `confirm`, it can be asked to confirm. */
export async function connectMcp(url, token, { era = "2025", confirm = undefined } = {}) {
  const [client, Transport, elicitation] = await ERAS[era](confirm ? { elicitation: { form: {} } } : {});
  if (confirm) {
    client.setRequestHandler(elicitation, async ({ params }) => {
      const fields = Object.keys(params.requestedSchema.properties);
      const content = Object.fromEntries(fields.map((field) => [field, true]));
      return (await confirm(params.message)) ? { action: "accept", content } : { action: "decline" };
    });
  }
  await client.connect(
    new Transport(new URL(url), { requestInit: { headers: { authorization: `Bearer ${token}` } } }),
  );
  onTestFinished(() => client.close());

  const result = (name, args = {}) => client.callTool({ name, arguments: args });
  async function call(name, args?) {
    const { isError, structuredContent, content } = await result(name, args);
    if (isError) throw new Error(`${name} failed: ${JSON.stringify(structuredContent ?? content)}`);
    return structuredContent;
  }
  return { client, result, call, data: async (name, args?) => (await call(name, args)).data };
}
