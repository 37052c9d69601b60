import { createRequire } from "node:module";

// This file is as deep in src as the bundle is in dist, so one path finds the manifest from both.
export const { version }: { version: string } = createRequire(import.meta.url)("../package.json");
