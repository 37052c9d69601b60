import { temporaryFolder } from "@patchbay/test-support";
import { test } from "vitest";
import { applyAroundAShow } from "./apply-scenario.ts";

test("a file is applied with no gateway and beside a show, which loses nothing", { timeout: 120_000 }, () =>
  applyAroundAShow({ PATCHBAY_DATA_DIR: temporaryFolder() }),
);
