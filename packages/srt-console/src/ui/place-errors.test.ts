import { expect, test } from "vitest";
import { atFields, placeErrors } from "./place-errors.ts";

test("errors that share an input are all shown, and one without an input is kept", () => {
  const fields = { "tags.0": "Is odd", "tags.1": "Is too long", "sources.0.bind_port": "Is taken" };
  expect(placeErrors(fields, atFields("name", "tags"))).toEqual({
    errors: { tags: "Is odd. Is too long" },
    unplaced: ["Source 1, port: Is taken."],
  });
});
