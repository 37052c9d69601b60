import { temporaryFolder } from "@patchbay/test-support";
import { freshPostgres } from "@patchbay/test-support/postgres";
import { test } from "vitest";
import { applyAroundAShow } from "./apply-scenario.ts";

test("a file is applied through a node, from outside its data folder", { timeout: 120_000 }, async () => {
  const env = { DATABASE_URL: await freshPostgres(), PATCHBAY_DATA_DIR: temporaryFolder() };
  await applyAroundAShow(env, ["--data-dir", temporaryFolder()]);
});
