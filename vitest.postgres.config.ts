import { defineConfig } from "vitest/config";
import base from "./vitest.config.ts";

/** `npm run test:postgres`: the tests of the commands and the tools again, on PostgreSQL, and the slow ones of its own. */
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    env: { TEST_DATABASE: "PostgreSQL" },
    include: [
      "packages/srt-control/src/control.test.ts",
      "packages/srt-toolkit/src/tools/*.test.ts",
      "packages/srt-toolkit/src/files/round-trip.test.ts",
      "packages/srt-toolkit/src/bulk/{apply,on-air}.test.ts",
      "packages/tokens/src/token-store.test.ts",
      "packages/**/*.postgres.ts",
    ],
  },
});
