import { scopesFor } from "@patchbay/srt-control";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyList } from "./apply-command.ts";
import { Mistakes } from "./mistakes.ts";
import { readRoute } from "./read-list.ts";

const fields = {
  name: fc.constantFrom("Main", "main ", "Backup", "Spare"),
  latency: fc.constantFrom(200, 300),
};
const srt = (link) =>
  fc.tuple(link, fc.record(fields, { requiredKeys: [] })).map(([a, b]) => ({ schema: "SRT", ...a, ...b }));
const listening = srt(
  fc.record(
    {
      mode: fc.constant("listener"),
      localport: fc.constantFrom(9000, 9001, "auto", "shared"),
      streamid: fc.constantFrom("a", "b", "auto"),
      passphrase: fc.constant("auto"),
    },
    { requiredKeys: ["mode", "localport"] },
  ),
);
const calling = srt(
  fc.record({
    mode: fc.constant("caller"),
    address: fc.constantFrom("a.example", "b.example"),
    port: fc.constantFrom(1000, 1001),
  }),
);
/** Two with one name, or with none and one address, can be told apart only by their order. */
const identity = ({ name, latency: _, passphrase: __, ...link }) =>
  name?.trim().toLowerCase() ?? JSON.stringify(link);
const endpoints = (...kinds) => fc.uniqueArray(fc.oneof(...kinds), { maxLength: 3, selector: identity });
const route = fc.record(
  {
    sources: endpoints(listening, calling),
    destinations: endpoints(listening, calling, fc.constant({ schema: "HLS" })),
  },
  { requiredKeys: [] },
);
const options = fc.record({ replace: fc.boolean(), prune: fc.constantFrom(undefined, "endpoints") });

test("whatever a route was, a list deletes nothing unasked, and applying it again changes nothing", () => {
  let [port, tried] = [20_000, 0];
  const picker = { next: () => ++port, done() {} };
  fc.assert(
    fc.property(route, route, options, (first, second, how) => {
      const draft = { routes: new Map(), tags: new Map(), actor: { scopes: scopesFor("admin") }, live() {} };
      function apply(given) {
        const mistakes = new Mistakes([]);
        const listed = readRoute({ name: "Studio", ...given }, "routes.0", {}, mistakes.all);
        const { parts } = applyList([listed], how, { draft, picker, mistakes });
        return { actions: parts.map(({ action }) => action), mistakes: mistakes.all };
      }
      expect(apply(first).mistakes).toEqual([]);
      const { actions, mistakes } = apply(second);
      // Such as a caller in place of a listener, which would lose its stream id.
      if (mistakes.length > 0) return;
      tried++;
      if (!how.prune) expect(actions.join()).not.toContain("delete");
      expect(apply(second)).toEqual({ actions: [], mistakes: [] });
    }),
    { seed: Number(process.env.SEED ?? 18), numRuns: Number(process.env.RUNS ?? 300) },
  );
  expect(tried).toBeGreaterThan(200);
});
