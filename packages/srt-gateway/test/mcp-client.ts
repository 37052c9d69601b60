import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as Client2025 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as Transport2025 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished } from "vitest";

const INFO = { name: "test", version: "1.0.0" };

/** Connects one of the official SDK's clients to an `/mcp` URL. With `confirm`, it can be asked to confirm. */
export async function connectMcp(url, token, { era = "2025", confirm = undefined } = {}) {
  const capabilities = confirm ? { elicitation: { form: {} } } : {};
  const is2025 = era === "2025";
  const client = is2025
    ? new Client2025(INFO, { capabilities })
    : new Client(INFO, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } });
  if (confirm) {
    client.setRequestHandler(is2025 ? ElicitRequestSchema : "elicitation/create", async ({ params }) => {
      const fields = Object.keys(params.requestedSchema.properties);
      const content = Object.fromEntries(fields.map((field) => [field, true]));
      return (await confirm(params.message)) ? { action: "accept", content } : { action: "decline" };
    });
  }
  const Transport = is2025 ? Transport2025 : StreamableHTTPClientTransport;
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
