import { Type } from "@sinclair/typebox";
import { expect, test } from "vitest";
import { z } from "zod";
import { compileValidator } from "./compile.ts";
import { describeIssues } from "./issues.ts";

const check = (schema, value) => compileValidator(schema, "input").validate(value);

test.each([
  ["TypeBox", Type.Object({ port: Type.Integer({ maximum: 65535 }), on: Type.Boolean() })],
  ["Zod", z.object({ port: z.int().max(65535), on: z.boolean() })],
  ["Zod, coercing", z.object({ port: z.coerce.number().int().max(65535), on: z.coerce.boolean() })],
  [
    "JSON Schema",
    {
      $schema: "http://json-schema.org/draft-07/schema#",
      type: "object",
      properties: { port: { $ref: "#/definitions/port" }, on: { type: "boolean" } },
      definitions: { port: { type: "integer", maximum: 65535 } },
    },
  ],
])("%s gets the same repair and the same words", async (_kind, schema) => {
  expect(await check(schema, { port: "9000", on: "false" })).toEqual({
    ok: true,
    value: { port: 9000, on: false },
  });
  const { issues } = await check(schema, { port: 70000, on: true });
  expect(describeIssues(issues)).toBe("port must be at most 65535");
});

test("a Standard Schema's defaults, transforms and async refinements apply", async () => {
  const schema = z.object({
    tags: z.array(z.string().refine(async (tag) => tag !== "taken", "is taken")),
    name: z.string().transform((name) => name.toUpperCase()),
    limit: z.number().default(10),
  });
  expect((await check(schema, { tags: "[]", name: "a" })).value).toEqual({ tags: [], name: "A", limit: 10 });
  const { issues } = await check(schema, { tags: ["taken"], name: "a" });
  expect(issues).toEqual([{ path: ["tags", 0], kind: "value", message: "is taken" }]);
});

test("a Zod format is named, not spelt out as its pattern", async () => {
  const { issues } = await check(z.object({ to: z.email(), id: z.string().startsWith("ab") }), {
    to: "me",
    id: "c",
  });
  expect(describeIssues(issues)).toBe("to must be a valid email; id must match the pattern ^ab.*");
});

test("rules beside a $ref add to those of its target", () => {
  const schema = {
    $ref: "#/$defs/small",
    maximum: 100,
    minimum: 2,
    $defs: { small: { type: "number", maximum: 5 } },
  };
  expect([1, 3, 6].map((value) => check(schema, value).ok)).toEqual([false, true, false]);
});

test("fields and defaults that look like keywords are left alone", () => {
  const properties = {
    $ref: { type: "string" },
    const: { type: "object", default: { $ref: "x", const: 1 } },
  };
  expect(compileValidator({ type: "object", properties }, "input").jsonSchema.properties).toEqual(properties);
});

test("OpenAPI's nullable admits null", () => {
  expect(check({ type: "string", enum: ["a"], nullable: true }, null).ok).toBe(true);
});

test.each([
  [0.01, 19.99, true],
  [0.01, 1234567.89, true],
  [0.1, 0.3, true],
  [0.01, 0, true],
  [0.01, 19.991, false],
  [2, 2 ** 52 + 1, false],
])("multipleOf %d admits %d: %s", (multipleOf, value, isValid) => {
  expect(check({ type: "number", multipleOf }, value).ok).toBe(isValid);
});

const code = z.string().regex(/^[a-z]+$/i);

test.each([
  [z.object({ code, n: z.number().refine((n) => n > 1, "is too low") }), "n is too low"],
  [z.object({ code, n: z.number().min(5, "needs five seats") }), "n needs five seats"],
  [z.object({ code, n: z.number().min(5) }), "n must be at least 5"],
  [z.object({ code, n: z.number().multipleOf(2) }), "n must be a multiple of 2"],
  [z.object({ code, n: z.number(), m: z.number() }), "m is required and must be a number"],
  [z.strictObject({ code }), "n is not a known field (known: code)"],
])("Zod says which field is wrong, and the author's words are kept (%#)", async (schema, message) => {
  expect(describeIssues((await check(schema, { code: "ABC", n: 1 })).issues)).toBe(message);
});

test("a choice of formats is named", () => {
  const { issues } = check({ type: "string", anyOf: [{ format: "ipv4" }, { format: "ipv6" }] }, "x");
  expect(issues[0].message).toBe("must be a valid ipv4 or a valid ipv6");
});

test("a list of issues that is cut short says so", async () => {
  const told = async (count) =>
    describeIssues((await check(z.array(z.number()), Array(count).fill(true))).issues);
  expect(await told(25)).toMatch(/\[19\] must be a number; there may be more$/);
  expect(await told(19)).not.toContain("more");
});
