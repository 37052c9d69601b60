import { expectExampleOutput } from "@patchbay/test-support";
import { expect, test } from "vitest";
import * as api from "./index.ts";

test("the public names", () => {
  expect(Object.keys(api).sort()).toMatchInlineSnapshot(`
    [
      "renderBlock",
      "renderDisplay",
    ]
  `);
});

test("the README's example prints what it says", () =>
  expectExampleOutput(new URL("../README.md", import.meta.url)));
