import { definePrompt } from "@patchbay/tool-registry";
import { describe, expect, test } from "vitest";
import { serve, WIRINGS } from "../../test/clients.ts";
import { optionsFor } from "../../test/servers.ts";
import { createMcpServer } from "../index.ts";

const IMAGE = { type: "image", mimeType: "image/png", data: "AAAA" };
const prompts = [
  definePrompt({
    name: "greet",
    arguments: {
      who: { description: "A name.", required: true },
      tone: { complete: (typed, context) => [`${typed}arm to ${context.arguments.who}`] },
    },
    get: ({ who, tone = "plain" }) => `Greet ${who} in a ${tone} way.`,
  }),
  definePrompt({ name: "look", get: () => [{ role: "assistant", content: IMAGE }] }),
  definePrompt({ name: "fire", scopes: ["admin"], get: () => "Secret." }),
];

describe.each(WIRINGS)("%s", (wiring) => {
  test("prompts are listed, filled in and completed", async () => {
    const { client } = await serve(wiring, { prompts });
    expect((await client.listPrompts()).prompts).toEqual([
      {
        name: "greet",
        arguments: [{ name: "who", description: "A name.", required: true }, { name: "tone" }],
      },
      { name: "look", arguments: [] },
    ]);
    const { messages } = await client.getPrompt({ name: "greet", arguments: { who: "Ana", tone: "" } });
    expect(messages).toEqual([
      { role: "user", content: { type: "text", text: "Greet Ana in a plain way." } },
    ]);
    expect((await client.getPrompt({ name: "look" })).messages).toEqual([
      { role: "assistant", content: IMAGE },
    ]);

    const complete = (name) =>
      client.complete({
        ref: { type: "ref/prompt", name: "greet" },
        argument: { name, value: "w" },
        context: { arguments: { who: "Ana" } },
      });
    expect((await complete("tone")).completion.values).toEqual(["warm to Ana"]);
    expect((await complete("who")).completion.values).toEqual([]);
  });

  test("a bad request says what is wrong", async () => {
    const { client } = await serve(wiring, { prompts });
    await expect(client.getPrompt({ name: "fire" })).rejects.toThrow("Unknown prompt: fire");
    await expect(client.getPrompt({ name: "greet" })).rejects.toThrow('Prompt "greet" needs: who.');
    await expect(client.getPrompt({ name: "greet", arguments: { whom: "Ana" } })).rejects.toThrow(
      "(known: who, tone)",
    );
  });

  test("clients hear when the prompts change", async () => {
    const { client, server, listen, heard } = await serve(wiring, { prompts: [] });
    await listen();
    server.setPrompts(prompts);
    await expect.poll(() => heard).toEqual(["prompts/list_changed"]);
    expect((await client.listPrompts()).prompts).toHaveLength(2);
  });
});

test("two prompts cannot share a name", () => {
  expect(() => createMcpServer(optionsFor({ prompts: [prompts[0], prompts[0]] }))).toThrow('name "greet"');
});
