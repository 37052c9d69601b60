import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { defineConfig } from "vitest/config";

const SOURCE_CONDITION = "@patchbay/source";
const tsx = pathToFileURL(createRequire(import.meta.url).resolve("tsx"));

export default defineConfig({
  ssr: { resolve: { conditions: [SOURCE_CONDITION] } },
  test: {
    include: ["{packages,examples,deploy,scripts}/**/*.test.{ts,js}"],
    // Child processes, such as the engine, run from source too.
    env: { NODE_OPTIONS: `--import=${tsx} --conditions=${SOURCE_CONDITION}` },
    // Media tests mostly wait on real time, so workers may outnumber cores.
    maxWorkers: 3,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 50 } },
  },
});
