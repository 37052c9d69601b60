import { Type } from "@sinclair/typebox";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { connectHttp, serve, WIRINGS } from "../../test/clients.ts";
import { fakeTokens, startHttp, tool } from "../../test/servers.ts";
import { bearer, postModern } from "../../test/wire.ts";

const YES = { action: "accept", content: { confirm: true } };

/** As Redis would be. */
function sharedStore() {
  const values = new Map();
  async function take(key) {
    const value = values.get(key);
    values.delete(key);
    return value;
  }
  return { put: async (key, value) => values.set(key, value), take };
}

function deletingTools(messageFor = (id) => `Delete ${id}?`) {
  const deleted = [];
  async function handler({ id }, context) {
    if (!(await context.confirm(() => messageFor(id)))) return { data: "Kept." };
    deleted.push(id);
    return { data: "Deleted." };
  }
  return { deleted, tools: [tool("delete", { handler }), tool("purge", { handler })] };
}

describe.each(WIRINGS)("%s", (wiring) => {
  test("only a yes confirms", async () => {
    const { tools, deleted } = deletingTools();
    const answers = [
      { action: "decline" },
      { action: "cancel" },
      { action: "accept", content: { confirm: false } },
      { action: "accept", content: {} },
      YES,
    ];
    const answer = vi.fn(() => answers.shift());
    const { call } = await serve(wiring, { tools }, { answer });
    for (const id of [1, 2, 3, 4]) expect((await call("delete", { id })).content[0].text).toBe("Kept.");
    expect((await call("delete", { id: 5 })).content[0].text).toBe("Deleted.");
    expect(deleted).toEqual([5]);
    expect(answer.mock.calls.map(([{ message }]) => message)).toEqual(
      [1, 2, 3, 4, 5].map((id) => `Delete ${id}?`),
    );
  });

  test("a question after the reply gets a no, unless the connection can still carry it", async () => {
    const [handler, answer] = [vi.fn(() => ({ data: "Done." })), vi.fn(() => YES)];
    const { call } = await serve(wiring, { tools: [tool("work", { handler })] }, { answer });
    await call("work");
    const [[, context]] = handler.mock.calls;
    const isAsked = wiring === "2025 over connect()";
    expect(await context.confirm("Go on?")).toBe(isAsked);
    expect(answer).toHaveBeenCalledTimes(isAsked ? 1 : 0);
  });

  test("a handler can ask several questions, and answers are checked", async () => {
    async function handler(_args, context) {
      const { content } = await context.ask({
        message: "How many?",
        schema: Type.Object({ n: Type.Integer({ maximum: 9 }) }),
      });
      return { data: { ...content, sure: await context.confirm(`${content.n}, really?`) } };
    }
    const answers = [
      { action: "accept", content: { n: "3" } },
      YES,
      { action: "accept", content: { n: 10 } },
    ];
    const { call } = await serve(
      wiring,
      { tools: [tool("order", { handler })] },
      { answer: () => answers.shift() },
    );
    expect((await call("order")).structuredContent).toEqual({ n: 3, sure: true });
    expect((await call("order")).content[0].text).toBe("The user's answer is invalid: n must be at most 9");
  });

  test("the same question asked twice needs two answers", async () => {
    const handler = async (_args, { confirm }) => ({
      data: [await confirm("Sure?"), await confirm("Sure?")],
    });
    const answers = [YES, { action: "decline" }];
    const { call } = await serve(
      wiring,
      { tools: [tool("t", { handler })] },
      { answer: () => answers.shift() },
    );
    expect((await call("t")).content[0].text).toBe("[true,false]");
  });

  test("a run that changes its arguments can be confirmed", async () => {
    async function handler({ ids }, { confirm }) {
      ids.push(2);
      return { data: { ids, sure: await confirm("Sure?") } };
    }
    const { call } = await serve(wiring, { tools: [tool("t", { handler })] }, { answer: () => YES });
    expect((await call("t", { ids: [1] })).structuredContent).toEqual({ ids: [1, 2], sure: true });
  });

  test.each([
    ["Zod", z.object({ size: z.enum(["S", "L"]) })],
    ["TypeBox", Type.Object({ size: Type.Union([Type.Literal("S"), Type.Literal("L")]) })],
  ])("a form may be written in %s", async (_kind, schema) => {
    const handler = async (_args, { ask }) => ({ data: (await ask({ message: "Size?", schema })).content });
    const answer = vi.fn(() => ({ action: "accept", content: { size: "L" } }));
    const { call } = await serve(wiring, { tools: [tool("t", { handler })] }, { answer });
    expect((await call("t")).structuredContent).toEqual({ size: "L" });
    expect(answer.mock.calls[0][0].requestedSchema.properties).toEqual({
      size: { type: "string", enum: ["S", "L"] },
    });
  });

  test("a client that cannot ask is known, and confirms nothing", async () => {
    const { tools, deleted } = deletingTools();
    tools.push(tool("can", { handler: (_args, { canConfirm }) => ({ data: { canConfirm } }) }));
    const { call } = await serve(wiring, { tools });
    expect((await call("can")).structuredContent).toEqual({ canConfirm: false });
    const reply = await call("delete", { id: 1 }).catch((error) => error);
    expect(reply).toMatchObject(wiring.startsWith("2025") ? { isError: true } : { code: -32021 });
    expect(deleted).toEqual([]);
  });
});

test("without sessions a 2025 client cannot be asked, and is told at once", async () => {
  const { url } = await startHttp({ tools: deletingTools().tools, sessions: false });
  const { call } = await connectHttp(url, "2025", { answer: () => YES });
  expect((await call("delete", { id: 1 })).content[0].text).toContain("cannot ask");
});

describe("on the wire", () => {
  async function setUp(options = {}, messageFor?) {
    const { tools, deleted } = deletingTools(messageFor);
    const { url, source } = await startHttp({
      tools,
      verify: fakeTokens({ ana: [], bob: [] }).verify,
      ...options,
    });
    async function call({ token = "ana", ...params } = {}) {
      const response = await postModern(
        url,
        "tools/call",
        { name: "delete", arguments: { id: 1 }, ...params },
        bearer(token),
      );
      return response.json();
    }
    const confirmation = async () => ({
      requestState: (await call()).result.requestState,
      inputResponses: { answer: YES },
    });
    return { call, confirmation, deleted, source };
  }

  test("a yes that was never asked for leads to the question", async () => {
    const { call, deleted } = await setUp();
    expect((await call({ inputResponses: { answer: YES } })).result.resultType).toBe("input_required");
    expect(deleted).toEqual([]);
  });

  test("a yes holds for one caller, tool and set of arguments", async () => {
    const { call, confirmation, deleted } = await setUp({}, () => "Sure?");
    const confirmed = await confirmation();
    for (const change of [
      { token: "bob" },
      { name: "purge" },
      { arguments: { id: 2 } },
      { requestState: "made-up" },
    ]) {
      expect((await call({ ...confirmed, ...change })).error.code).toBe(-32602);
    }
    expect(deleted).toEqual([]);
    await call(confirmed);
    expect(deleted).toEqual([1]);
  });

  test("a yes works once, even when sent twice at the same time", async () => {
    const { call, confirmation, deleted } = await setUp();
    const confirmed = await confirmation();
    const replies = await Promise.all([call(confirmed), call(confirmed)]);
    expect(replies.filter((reply) => reply.error)).toHaveLength(1);
    expect(deleted).toEqual([1]);
  });

  test("a yes to one question does not answer another", async () => {
    let files = 1;
    const { call, confirmation, deleted } = await setUp({}, () => `Delete ${files} files?`);
    const confirmed = await confirmation();
    files = 500;
    expect((await call(confirmed)).result.inputRequests.answer.params.message).toBe("Delete 500 files?");
    expect(deleted).toEqual([]);
  });

  test("a server that takes over an answer counts it only for the question that was shown", async () => {
    let files = 1;
    const handler = async (_args, { ask }) => ({
      data: await ask({ key: "answer", message: `${files} files?`, schema: Type.Object({}) }),
    });
    const options = { tools: [tool("delete", { handler })], questionStore: sharedStore() };
    const [first, second] = [await setUp(options), await setUp(options)];
    const confirmed = await first.confirmation();
    files = 500;
    expect((await second.call(confirmed)).result.inputRequests.answer.params.message).toBe("500 files?");
  });

  test("a ticket without an answer gets the question again", async () => {
    const { call, confirmation, deleted } = await setUp();
    const { result } = await call({ requestState: (await confirmation()).requestState });
    expect([result.inputRequests.answer.params.message, deleted]).toEqual(["Delete 1?", []]);
    await call({ requestState: result.requestState, inputResponses: { answer: YES } });
    expect(deleted).toEqual([1]);
  });

  test("a yes is void once the caller's scopes have changed, or the tool has gone", async () => {
    const scopes = { ana: ["admin"] };
    const { call, confirmation, deleted, source } = await setUp({ verify: fakeTokens(scopes).verify });
    const confirmed = await confirmation();
    scopes.ana = [];
    expect((await call(confirmed)).error.code).toBe(-32602);
    scopes.ana = ["admin"];
    source.unregister("delete");
    expect((await call(confirmed)).error.message).toContain("Unknown tool");
    expect(deleted).toEqual([]);
  });

  test("the order of the arguments' keys does not matter", async () => {
    const { call, deleted } = await setUp();
    const { requestState } = (await call({ arguments: { id: 1, all: true } })).result;
    await call({ arguments: { all: true, id: 1 }, requestState, inputResponses: { answer: YES } });
    expect(deleted).toEqual([1]);
  });

  test("a question lapses after ten minutes", async () => {
    const { call, confirmation } = await setUp();
    const confirmed = await confirmation();
    const now = performance.now.bind(performance);
    const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + 601_000);
    onTestFinished(() => clock.mockRestore());
    expect((await call(confirmed)).error.message).toContain("expired");
  });

  test("servers that share a store take each other's answers, once", async () => {
    const questionStore = sharedStore();
    const [first, second] = [await setUp({ questionStore }), await setUp({ questionStore })];
    const confirmed = await first.confirmation();
    await second.call(confirmed);
    await first.call(confirmed);
    expect([first.deleted, second.deleted]).toEqual([[], [1]]);
  });
});
