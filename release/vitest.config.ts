import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // One install at a time keeps two cores busy.
    fileParallelism: false,
    reporters: "verbose",
    testTimeout: 900_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});
