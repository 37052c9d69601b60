import { Type } from "@sinclair/typebox";
import { expect, test } from "vitest";
import { z } from "zod";
import { compileValidator } from "./compile.ts";

const check = (schema, value, side = "input") => compileValidator(schema, side).validate(value);
const Retry = Type.Object({ tries: Type.Integer({ default: 3 }) });
const tagged = (kind, fields) => Type.Object({ kind: Type.Literal(kind), ...fields });
const Named = Type.Object({ name: Type.String() });
const Tree = Type.Recursive((Self) =>
  Type.Object({ open: Type.Optional(Type.Boolean({ default: true })), kids: Type.Array(Self) }),
);
const DESCRIBED = z.number().optional().meta({ default: 1 });
const CONDITIONAL = JSON.parse(`{
  "properties": { "on": {} }, "if": { "required": ["on"] },
  "then": { "properties": { "a": { "default": 1 } } }, "else": { "properties": { "b": { "default": 2 } } }
}`);

test.each([
  [
    Type.Object({ all: Type.Array(Retry) }),
    { all: [{}, { tries: 0 }] },
    { all: [{ tries: 3 }, { tries: 0 }] },
  ],
  [Type.Object({ retry: Type.Optional(Retry) }), {}, {}],
  [Type.Object({ retry: { ...Retry, default: {} } }), {}, { retry: { tries: 3 } }],
  [Type.Record(Type.String(), Retry), { a: "{}" }, { a: { tries: 3 } }],
  [Type.Intersect([Named, Retry]), { name: "a" }, { name: "a", tries: 3 }],
  [Type.Union([tagged("a", {}), tagged("b", Retry.properties)]), { kind: "a" }, { kind: "a" }],
  [Type.Union([tagged("a", {}), tagged("b", Retry.properties)]), { kind: "b" }, { kind: "b", tries: 3 }],
  [Tree, { kids: [{ kids: [] }] }, { open: true, kids: [{ open: true, kids: [] }] }],
  [{ properties: { next: { $ref: "#", default: {} } } }, {}, {}],
  [CONDITIONAL, { on: 1 }, { on: 1, a: 1 }],
  [{ properties: { a: { type: "string", default: null } } }, {}, {}],
  [{ properties: { a: { type: ["string", "null"], default: "x" } } }, { a: null }, { a: null }],
  [
    { properties: { a: { anyOf: [{ type: "boolean", default: true }, { type: "string" }] } } },
    {},
    { a: true },
  ],
  [z.object({ a: z.number().default(1) }).transform(({ a }) => ({ b: a })), {}, { b: 1 }],
  [z.object({ a: DESCRIBED }).transform(({ a }) => ({ b: a })), {}, { b: 1 }],
  [z.object({ in: z.object({ a: DESCRIBED }).transform(({ a }) => [a]) }), { in: {} }, { in: [1] }],
  [z.object({ a: DESCRIBED }).refine(({ a }) => a === 1), {}, { a: 1 }],
])("defaults are filled in (%#)", async (schema, given, value) => {
  const before = structuredClone(given);
  expect(await check(schema, given)).toEqual({ ok: true, value });
  expect(given).toEqual(before);
});

test("a default that does not fit its field is not advertised", () => {
  const schema = Type.Object({ n: Type.Optional(Type.Integer({ minimum: 1, default: 0 })) });
  expect(compileValidator(schema, "input").jsonSchema.properties.n).toEqual({ type: "integer", minimum: 1 });
});

test("no two calls share a default", async () => {
  const { validate } = compileValidator(
    Type.Object({ tags: Type.Array(Type.String(), { default: [] }) }),
    "input",
  );
  validate({}).value.tags.push("mine");
  expect(validate({}).value).toEqual({ tags: [] });

  const id = z.string().default(() => crypto.randomUUID());
  for (const field of [
    id,
    id.describe("Its id."),
    id.optional(),
    id.nullable(),
    z.string().prefault(() => crypto.randomUUID()),
  ]) {
    const computed = compileValidator(z.object({ id: field, a: DESCRIBED }), "input");
    expect(await computed.validate({})).not.toEqual(await computed.validate({}));
  }
});

const user = { name: "ana", hash: "hunter2" };
const shown = { name: "ana" };

test.each([
  [Type.Object({ name: Type.String() }, { additionalProperties: false }), user, shown],
  [Type.Record(Type.String(), Named), { a: user }, { a: shown }],
  [Type.Tuple([Named]), [user], [shown]],
  [Type.Union([Named, Type.Null()]), user, shown],
  [Type.Union([Named, tagged("admin", { hash: Type.String() })]), user, shown],
  [Type.Intersect([Named, Retry]), { ...user, tries: 1 }, { ...shown, tries: 1 }],
  [Tree, { kids: [{ kids: [], hash: "x" }] }, { kids: [{ kids: [] }] }],
  [CONDITIONAL, { on: 1, a: 1, b: 2 }, { on: 1, a: 1 }],
  [Named, Object.assign(new (class Row {})(), user), shown],
  [Named, { name: "ana", toJSON: () => user }, shown],
  [Type.Object({ name: Type.String() }, { additionalProperties: true }), user, user],
  [Type.Object({ any: Type.Unknown() }), { any: user }, { any: user }],
  [{ type: "object" }, user, user],
  [z.looseObject({ name: z.string() }), user, user],
])("output holds only what is declared (%#)", async (schema, given, value) => {
  expect(await check(schema, given, "output")).toStrictEqual({ ok: true, value });
});
