import { Type } from "@sinclair/typebox";
import { expect, test } from "vitest";
import { compileSchema } from "./compile.ts";
import { describeIssues } from "./issues.ts";

const Mode = Type.Union([Type.Literal("caller"), Type.Literal("listener")]);
const Shape = Type.Union([
  Type.Object({ kind: Type.Literal("circle"), radius: Type.Number() }),
  Type.Object({ kind: Type.Literal("box"), width: Type.Number() }),
]);
const strict = (properties) => Type.Object(properties, { additionalProperties: false });

test.each([
  [Type.Integer(), undefined, "required", "a is required and must be an integer"],
  [Type.Integer(), "x", "type", "a must be an integer"],
  [Type.Integer({ maximum: 65535 }), "70000", "value", "a must be at most 65535"],
  [Type.Union([Type.Integer({ minimum: 1 }), Type.Null()]), 0, "value", "a must be at least 1"],
  [Type.Union([Type.Boolean(), Type.Null()]), 2, "type", "a must be true or false or null"],
  [Type.Number({ exclusiveMinimum: 0 }), 0, "value", "a must be more than 0"],
  [Type.String({ minLength: 10 }), "hunter2", "value", "a must have at least 10 characters"],
  [
    Type.String({ format: "date-time" }),
    "today",
    "value",
    "a must be a valid date-time, such as 2026-01-31T09:30:00Z",
  ],
  [Type.String({ pattern: "^\\_$" }), "x", "value", "a must match the pattern ^\\_$"],
  [Mode, "dialer", "value", 'a must be one of "caller", "listener"'],
  [Mode, 1, "type", 'a must be one of "caller", "listener"'],
  [Type.Array(Mode, { minItems: 1 }), [], "value", "a must have at least 1 item"],
  [Type.Array(Type.Object({ b: Type.String() })), [{ b: "" }, { b: 1 }], "type", "a[1].b must be a string"],
  [Type.Record(Type.String(), Type.String()), { "0/~": 1 }, "type", "a.0/~ must be a string"],
  [
    strict({ passphrase: Type.Optional(Type.String()) }),
    { passphase: "x" },
    "unknown_key",
    "a.passphase is not a known field (known: passphrase)",
  ],
  [Shape, { kind: "box" }, "required", "a.width is required and must be a number"],
  [Shape, { kind: "star" }, "value", 'a must be { kind: "circle", radius } or { kind: "box", width }'],
  [Type.Union([Type.String(), Type.Array(Type.String())]), [1], "type", "a[0] must be a string"],
  [Type.Union([Type.String(), Type.Array(Type.String())]), 1, "value", "a must be a string or an array"],
  [
    { oneOf: [{ required: ["id"] }, { required: ["name"] }] },
    { id: 1, name: 1 },
    "value",
    "a must be { id } or { name }, and only one of them",
  ],
])("one issue names the field and what it wanted (%#)", (schema, a, kind, message) => {
  const { issues } = compileSchema({ type: "object", properties: { a: schema }, required: ["a"] })({ a });
  expect(describeIssues(issues)).toBe(message);
  expect(issues[0].kind).toBe(kind);
});

test("each faulty field is reported, up to a limit", () => {
  const { issues } = compileSchema(Type.Array(Shape))(Array.from({ length: 5000 }, () => ({ kind: "box" })));
  expect(issues.map(({ path }) => path)).toEqual(Array.from({ length: 20 }, (_, index) => [index, "width"]));
});

test("an inherited name does not count as a field", () => {
  expect(compileSchema({ type: "object", required: ["constructor"] })({}).ok).toBe(false);
});
