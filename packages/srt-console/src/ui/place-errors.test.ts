import { expect, test } from "vitest";
import { placeErrors } from "./place-errors.ts";

test("errors that share an input are all shown, and one without an input is kept", () => {
  const fields = { "sources.0.url": "is odd", "sources.0.latency": "is too low", node: "is too long" };
  expect(placeErrors(fields, (field) => (field.startsWith("sources") ? "sources.0.url" : undefined))).toEqual(
    {
      errors: { "sources.0.url": "Is odd. Latency is too low" },
      unplaced: ["node is too long."],
    },
  );
});
