import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StreamableHTTPClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { describe, expect, test, vi } from "vitest";
import { connectOver } from "../../test/clients.ts";
import { fakeTokens, startHttp, tool } from "../../test/servers.ts";
import { bearer } from "../../test/wire.ts";

const WITH_HEADER = { type: "object", properties: { region: { type: "string", "x-mcp-header": "Region" } } };

describe.each([
  ["in a session", "2025", {}, {}],
  ["outside a session", "2025", { sessions: false }, {}],
  ["of 2026-07-28", "2026", {}, {}],
  ["of 2026-07-28 with a header argument", "2026", {}, { inputJsonSchema: WITH_HEADER }],
])("a call %s whose reply has begun", (_kind, era, options, fields) => {
  test.each([
    ["its token is revoked", ({ tokens }) => tokens.revoke("ana"), "The credential was revoked."],
    ["the server stops", ({ server }) => server.stop(), "The server ended the request"],
  ])("fails at once when %s", async (_cause, end, message) => {
    const signals = [];
    function handler(_args, context) {
      signals.push(context.signal);
      context.progress({ progress: 1 });
      return new Promise(() => {});
    }
    const tokens = fakeTokens({ ana: [] });
    const tools = [tool("work", { handler, ...fields })];
    const { server, url } = await startHttp({ tools, verify: tokens.verify, ...options });
    const Transport = era === "2025" ? OldTransport : StreamableHTTPClientTransport;
    const transport = new Transport(new URL(url), { requestInit: { headers: bearer("ana") } });
    const onprogress = vi.fn();
    const failure = (await connectOver(transport, era)).call("work", {}, { onprogress }).catch(String);
    await expect.poll(() => onprogress).toHaveBeenCalled();

    await end({ tokens, server });
    expect(await failure).toContain(message);
    expect(signals.map(({ aborted }) => aborted)).toEqual([true]);
  });
});
