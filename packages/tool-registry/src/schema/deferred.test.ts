import fc from "fast-check";
import { expect, test } from "vitest";
import { compile as generate } from "./ajv.ts";
import { compile } from "./deferred.ts";

const KEYWORDS =
  `type enum required format pattern minimum exclusiveMaximum maxLength minItems properties items
  propertyNames anyOf oneOf allOf additionalProperties description default title examples deprecated`.split(
    /\s+/,
  );

const { schema } = fc.letrec((tie) => ({
  schema: fc.dictionary(fc.constantFrom(...KEYWORDS), tie("value"), { maxKeys: 2, noNullPrototype: true }),
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("string", "object", "text", "(", "email", 2, -1.5, true, false, null, [], ["null"], [1]),
    tie("schema"),
    fc.array(tie("schema"), { maxLength: 2 }),
    fc.record({ field: tie("schema") }, { noNullPrototype: true }),
  ),
}));

function outcomeOf(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

test("a schema that Ajv refuses throws at once, and any other checks as Ajv does", () => {
  const seen = { refused: 0, taken: 0 };
  const property = fc.property(schema, fc.jsonValue({ maxDepth: 1 }), (given, value) => {
    const [eager, deferred] = [generate, compile].map((make) => outcomeOf(() => make(given)));
    seen[eager ? "taken" : "refused"]++;
    expect(deferred && [deferred(value), deferred.errors]).toEqual(eager && [eager(value), eager.errors]);
  });
  fc.assert(property, { seed: 20, numRuns: 600 });
  expect(Math.min(seen.refused, seen.taken)).toBeGreaterThan(100);
});
