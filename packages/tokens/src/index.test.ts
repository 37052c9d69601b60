import { expect, test } from "vitest";
import * as api from "./index.ts";

test("exports", () => {
  expect(Object.keys(api).sort()).toMatchInlineSnapshot(`
    [
      "TokenError",
      "createSecret",
      "hashSecret",
      "openTokenStore",
      "parseName",
      "parseTags",
      "tokenRoutes",
    ]
  `);
});
