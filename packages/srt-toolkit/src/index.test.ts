import { expectExampleOutput } from "@patchbay/test-support";
import { expect, test } from "vitest";
import * as toolkit from "./index.ts";

test("exports", () => {
  expect(Object.keys(toolkit).sort()).toMatchInlineSnapshot(`
    [
      "ControlError",
      "DEFAULT_TOOLSETS",
      "INSTRUCTIONS",
      "MEASUREMENTS",
      "auditedAs",
      "clearProtection",
      "createSqlMetricsStore",
      "folded",
      "listBinds",
      "migrateSrtDatabase",
      "scopesFor",
      "startSrtToolkit",
      "unknownToolFailure",
      "writeAudit",
    ]
  `);
});

test("the README's example prints what the README shows", async () => {
  await expectExampleOutput(new URL("../README.md", import.meta.url));
});
