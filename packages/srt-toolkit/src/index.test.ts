import { expect, test } from "vitest";
import * as toolkit from "./index.ts";

test("exports", () => {
  expect(Object.keys(toolkit).sort()).toMatchInlineSnapshot(`
    [
      "DEFAULT_TOOLSETS",
      "INSTRUCTIONS",
      "MEASUREMENTS",
      "clearProtection",
      "createSqlMetricsStore",
      "listBinds",
      "migrateSrtDatabase",
      "scopesFor",
      "startSrtToolkit",
      "unknownToolFailure",
      "writeAudit",
    ]
  `);
});
