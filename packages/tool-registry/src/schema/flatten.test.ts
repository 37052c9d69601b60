import { Type } from "@sinclair/typebox";
import { expect, test } from "vitest";
import { z } from "zod";
import { advertisedSchemas } from "../tool-schemas.ts";

const shown = (inputJsonSchema) => advertisedSchemas({ name: "t", inputJsonSchema }).inputSchema;
const having = (name) => Type.Object({ [name]: Type.String() });
const either = (...names) => Type.Union(names.map(having));

test.each([
  [Type.Intersect([either("a", "b"), either("c", "d")]), ["a", "b", "c", "d"]],
  [Type.Intersect([either("a", "b"), either("c", "d"), either("e", "f")]), ["a", "b", "c", "d", "e", "f"]],
  [z.record(z.enum(["a", "b"]), z.number()), ["a", "b"]],
  [
    {
      ...having("a"),
      if: having("a"),
      // biome-ignore lint/suspicious/noThenProperty: a keyword of JSON Schema
      then: having("b"),
      else: having("c"),
    },
    ["a", "b", "c"],
  ],
])("every field is advertised (%#)", (schema, names) => {
  expect(Object.keys(shown(schema).properties).sort()).toEqual(names);
});

test("each choice of a discriminator keeps its description", () => {
  const branch = (name, description) => z.object({ kind: z.literal(name).describe(description) });
  expect(
    shown(z.discriminatedUnion("kind", [branch("a", "Add"), branch("d", "Drop")])).properties.kind,
  ).toEqual({
    type: "string",
    enum: ["a", "d"],
    description: "a: Add. d: Drop.",
  });
});
