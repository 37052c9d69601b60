import { expect, test } from "vitest";
import { optionsFor } from "../test/servers.ts";
import { createHttpMcpServer, createMcpHandler, createMcpServer } from "./index.ts";

const read = () => "";

test.each([
  [createHttpMcpServer, { apikey: "k" }, 'no field "apikey"'],
  [createHttpMcpServer, { allowInsecure: "false" }, "allowInsecure must be a boolean"],
  [createHttpMcpServer, { sessions: { maximum: 1 } }, 'no field "maximum"'],
  [createMcpHandler, { apiKey: "k" }, 'no field "apiKey"'],
  [createMcpServer, { writePolicy: "require-allowlist" }, 'no field "writePolicy"'],
  [createMcpServer, { scopes: "administer" }, "scopes must be an array"],
  [createMcpServer, { resources: [{ uri: "a://b", name: "b", read, scope: ["x"] }] }, 'no field "scope"'],
  [
    createMcpServer,
    { resources: [{ uriTemplate: "a://{b}", name: "b", read, scope: ["x"] }] },
    'no field "scope"',
  ],
  [createMcpServer, { prompts: [{ name: "p", get: read, scope: ["x"] }] }, 'no field "scope"'],
])("an option that would fail open is refused (%#)", (create, options, reason) => {
  expect(() => create(optionsFor(options))).toThrow(reason);
});
