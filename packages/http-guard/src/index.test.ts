import { expect, test } from "vitest";
import * as api from "./index.ts";

test("exports", () => {
  expect(Object.keys(api).sort()).toMatchInlineSnapshot(`
    [
      "assertSafeBind",
      "bearerGuard",
      "bearerToken",
      "clientAddress",
      "hostGuard",
      "ipv6Network",
      "isLoopback",
      "isWildcard",
      "jsonBody",
      "loginLimit",
      "noOAuth",
      "readJson",
      "secretsMatch",
      "staticKey",
    ]
  `);
});
