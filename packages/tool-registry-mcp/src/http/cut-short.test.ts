import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StreamableHTTPClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { describe, expect, test, vi } from "vitest";
import { connectOver, ERAS } from "../../test/clients.ts";
import { fakeTokens, startHttp, tool } from "../../test/servers.ts";
import { bearer } from "../../test/wire.ts";

const WITH_HEADER = { type: "object", properties: { region: { type: "string", "x-mcp-header": "Region" } } };

async function start(era, work, { answer, ...options } = {}) {
  const tokens = fakeTokens({ ana: [] });
  const { server, url } = await startHttp({ tools: [tool("work", work)], verify: tokens.verify, ...options });
  const Transport = era === "2025" ? OldTransport : StreamableHTTPClientTransport;
  const transport = new Transport(new URL(url), { requestInit: { headers: bearer("ana") } });
  return { tokens, server, ...(await connectOver(transport, era, { answer })) };
}

describe.each([
  ["in a session", "2025", {}, {}],
  ["outside a session", "2025", { sessions: false }, {}],
  ["of 2026-07-28", "2026", {}, {}],
  ["of 2026-07-28 with a header argument", "2026", {}, { inputJsonSchema: WITH_HEADER }],
])("a call %s", (_kind, era, options, fields) => {
  describe.each(["has told of progress", "has said nothing"])("that %s", (state) => {
    test.each([
      ["its token is revoked", ({ tokens }) => tokens.revoke("ana"), /revoked or has expired|Unauthorized/],
      ["the server stops", ({ server }) => server.stop(), /The server ended the request/],
    ])("fails at once when %s", async (_cause, end, message) => {
      const signals = [];
      function handler(_args, { signal, progress }) {
        signals.push(signal);
        progress({ progress: 1 });
        return new Promise((_resolve, reject) => signal.addEventListener("abort", reject));
      }
      const running = await start(era, { handler, ...fields }, options);
      const onprogress = state.includes("progress") ? vi.fn() : undefined;
      const failure = running.call("work", {}, { onprogress }).catch(String);
      await expect.poll(() => onprogress?.mock.calls ?? signals).toHaveLength(1);

      await end(running);
      expect(await failure).toMatch(message);
      expect(signals.map(({ aborted }) => aborted)).toEqual([true]);
    });
  });
});

test.each(ERAS)("revoking a %s client's token is a no to its open question", async (era) => {
  const [heard, answer] = [vi.fn(), vi.fn(() => new Promise(() => {}))];
  const handler = async (_args, { confirm, signal }) => heard(await confirm("Go?"), signal.aborted);
  const { tokens, call } = await start(era, { handler }, { answer });
  call("work").catch(() => {});
  await expect.poll(() => answer).toHaveBeenCalled();

  tokens.revoke("ana");
  await expect.poll(() => heard).toHaveBeenCalledWith(false, true);
});
