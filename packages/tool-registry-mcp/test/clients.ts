import { Client, InMemoryTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, vi } from "vitest";
import { createMcpServer } from "../src/index.ts";
import { optionsFor, startHttp } from "./servers.ts";

export const ERAS = ["2025", "2026"];
export const WIRINGS = ["2025 over HTTP", "2026 over HTTP", "2025 over connect()", "2026 over connect()"];

/** The official client of an era. With `answer`, it can put questions to its user. */
export async function connectOver(transport, era, { answer } = {}) {
  const info = { name: "test", version: "1.0.0" };
  const capabilities = answer ? { elicitation: {} } : {};
  const isOld = era === "2025";
  const client = isOld
    ? new OldClient(info, { capabilities })
    : new Client(info, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } });
  if (answer)
    client.setRequestHandler(isOld ? ElicitRequestSchema : "elicitation/create", ({ params }) =>
      answer(params),
    );
  const heard = [];
  client.fallbackNotificationHandler = async ({ method, params }) => {
    heard.push([method.replace("notifications/", ""), params?.uri].join(" ").trim());
  };
  await client.connect(transport);
  onTestFinished(() => client.close());

  return {
    client,
    heard,
    toolNames: async () => (await client.listTools()).tools.map(({ name }) => name),
    call(name, args = {}, options?) {
      const params = { name, arguments: args };
      return isOld ? client.callTool(params, undefined, options) : client.callTool(params, options);
    },
    /** Asks to hear of changes to the lists and to these resources. */
    async listen(uris = []) {
      if (isOld) return Promise.allSettled(uris.map((uri) => client.subscribeResource({ uri })));
      const lists = { toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true };
      return client.listen({ ...lists, resourceSubscriptions: uris });
    },
  };
}

/** Connects over HTTP. A 2025 client opens its stream unasked, and this waits for that. */
export async function connectHttp(url, era, { token, ...options } = {}) {
  const streamOpened = vi.fn();
  const transport = new (era === "2025" ? OldTransport : StreamableHTTPClientTransport)(new URL(url), {
    requestInit: { headers: token ? { authorization: `Bearer ${token}` } : {} },
    fetch: (target, init) => fetch(target, init).finally(() => init.method === "GET" && streamOpened()),
  });
  const connection = await connectOver(transport, era, options);
  if (era === "2025") await expect.poll(() => streamOpened, { interval: 5 }).toHaveBeenCalled();
  return connection;
}

/** A server and a client of it, in one of the `WIRINGS`. */
export async function serve(wiring, given?, clientOptions?) {
  const [era, , via] = wiring.split(" ");
  if (via === "HTTP") {
    const started = await startHttp(given);
    return { ...started, ...(await connectHttp(started.url, era, clientOptions)) };
  }
  const options = optionsFor(given);
  const server = createMcpServer(options);
  const [near, far] = InMemoryTransport.createLinkedPair();
  await server.connect(far);
  onTestFinished(() => server.close());
  return {
    server,
    source: options.source,
    logger: options.logger,
    ...(await connectOver(near, era, clientOptions)),
  };
}
