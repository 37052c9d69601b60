import { ProtocolError } from "@modelcontextprotocol/server";
import { defineResource, defineResourceTemplate } from "@patchbay/tool-registry";
import { describe, expect, test } from "vitest";
import { serve, WIRINGS } from "../../test/clients.ts";
import { optionsFor } from "../../test/servers.ts";
import { createMcpServer } from "../index.ts";

const fixed = (name, read, fields?) => defineResource({ uri: `notes://${name}`, name, read, ...fields });
const resources = [
  fixed("today", () => "Sunny.", { mimeType: "text/plain" }),
  fixed("logo", () => new Uint8Array([1, 2, 3])),
  fixed("salaries", () => "Secret.", { scopes: ["admin"] }),
  fixed("broken", () => Promise.reject(new Error("hunter2"))),
  defineResourceTemplate({
    uriTemplate: "notes://{title}",
    name: "note",
    list: () => [{ uri: "notes://a%20b", name: "a b" }],
    complete: { title: (typed) => Array.from({ length: 150 }, (_, index) => `${typed}${index}`) },
    read: ({ title }) => (title === "missing" ? undefined : `About ${title}.`),
  }),
  defineResourceTemplate({
    uriTemplate: "staff://{id}",
    name: "staff",
    scopes: ["admin"],
    read: () => "Secret.",
  }),
];

describe.each(WIRINGS)("%s", (wiring) => {
  test("resources and templates are listed, read and completed", async () => {
    const { client } = await serve(wiring, { resources });
    const read = async (uri) => (await client.readResource({ uri })).contents;
    expect((await client.listResources()).resources.map(({ name }) => name)).toEqual([
      "today",
      "logo",
      "broken",
      "a b",
    ]);
    expect((await client.listResourceTemplates()).resourceTemplates).toEqual([
      { uriTemplate: "notes://{title}", name: "note" },
    ]);
    expect(await read("notes://today")).toEqual([
      { uri: "notes://today", mimeType: "text/plain", text: "Sunny." },
    ]);
    expect((await read("notes://logo"))[0].blob).toBe("AQID");
    expect((await read("notes://a%20b"))[0].text).toBe("About a b.");
    expect((await read("notes://100%"))[0].text).toBe("About 100%.");

    const ref = { type: "ref/resource", uri: "notes://{title}" };
    const { completion } = await client.complete({ ref, argument: { name: "title", value: "x" } });
    expect(completion).toMatchObject({ total: 150, hasMore: true, values: { length: 100, 0: "x0" } });
  });

  test("what is missing or out of scope is not found, and errors stay private", async () => {
    const { client, logger } = await serve(wiring, { resources });
    for (const uri of ["notes://missing", "other://a", "notes://salaries", "staff://1"]) {
      await expect(client.readResource({ uri })).rejects.toMatchObject({
        code: wiring.startsWith("2025") ? -32002 : -32602,
        message: expect.stringContaining("not found"),
      });
    }
    const completing = client.complete({
      ref: { type: "ref/resource", uri: "staff://{id}" },
      argument: { name: "id", value: "" },
    });
    await expect(completing).rejects.toThrow("Unknown resource template");
    await expect(client.readResource({ uri: "notes://broken" })).rejects.toThrow("Internal error");
    expect(logger.error.mock.calls.map(([{ err }]) => err.message)).toEqual(["hunter2"]);
  });

  test("a client hears of the resources that it subscribed to and may read", async () => {
    const { server, listen, heard } = await serve(wiring, { resources });
    await listen(["notes://today", "notes://salaries"]);
    for (const name of ["salaries", "logo", "today"]) server.resourceUpdated(`notes://${name}`);
    server.setResources([]);
    await expect.poll(() => heard).toEqual(["resources/updated notes://today", "resources/list_changed"]);
  });
});

test("a 2025 client can unsubscribe", async () => {
  const { client, server, listen, heard } = await serve(WIRINGS[0], { resources });
  await listen(["notes://today", "notes://logo"]);
  await client.unsubscribeResource({ uri: "notes://today" });
  for (const name of ["today", "logo"]) server.resourceUpdated(`notes://${name}`);
  await expect.poll(() => heard).toEqual(["resources/updated notes://logo"]);
});

test("unusable resources are refused at once", () => {
  const start = (given) => () => createMcpServer(optionsFor({ resources: given }));
  expect(start([resources[0], resources[0]])).toThrow('Two resources have the address "notes://today"');
  expect(start([{ uri: "today", name: "today", read: () => "" }])).toThrow("needs a scheme");
  expect(() => start(undefined)().setResources(resources)).toThrow("resources: []");
});

test.each([
  ["notes://salaries", "notes://{p}", "notes://%73alaries"],
  ["notes://a%20b", "notes://{p}", "notes://%61%20b"],
  ["n://a/admin/{t}", "n://a/{+p}", "n://a/admin%2Fx"],
  ["n://admin/{t}", "n://{f}/{p}", "n://%61dmin/x%2fy"],
  ["n://a%2Bb/{t}", "n://{f}/{p}", "n://a+b/x"],
])("the scopes of %s hold beside %s for %s", async (address, uriTemplate, uri) => {
  const scoped = { [address.includes("{") ? "uriTemplate" : "uri"]: address, scopes: ["admin"] };
  const both = [scoped, { uriTemplate }].map((item) => ({ ...item, name: "n", read: () => "Secret." }));
  const outsider = await serve(WIRINGS[2], { resources: both });
  await expect(outsider.client.readResource({ uri })).rejects.toThrow("not found");
  const admin = await serve(WIRINGS[2], { resources: both, scopes: ["admin"] });
  expect((await admin.client.readResource({ uri })).contents[0].text).toBe("Secret.");
});

test("no variable that climbs out of a folder reaches a template", async () => {
  const templates = ["one://{p}", "any://x/{+p}"].map((uriTemplate) => ({
    uriTemplate,
    name: "n",
    read: ({ p }) => p,
  }));
  const { client } = await serve(WIRINGS[2], { resources: templates });
  for (const uri of ["one://..%2Fkey", "one://%2e%2E", "one://a%5C..%5Cb", "any://x/a/../../key"])
    await expect(client.readResource({ uri })).rejects.toThrow("not found");
  expect((await client.readResource({ uri: "one://wait...%2F..a" })).contents[0].text).toBe("wait.../..a");
});

test.each([
  ["another server's error", () => Promise.reject(new ProtocolError(-32602, "hunter2"))],
  ["an array", () => ["hunter2"]],
])("%s from a resource or prompt is logged and kept private", async (_kind, read) => {
  const { client, logger } = await serve(WIRINGS[2], {
    resources: [fixed("x", read)],
    prompts: [{ name: "p", get: read }],
  });
  await expect(client.readResource({ uri: "notes://x" })).rejects.toThrow("Internal error");
  await expect(client.getPrompt({ name: "p" })).rejects.toThrow("Internal error");
  expect(logger.error).toHaveBeenCalledTimes(2);
});
