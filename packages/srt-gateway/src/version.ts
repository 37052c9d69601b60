import { createRequire } from "node:module";

export const SERVER_NAME = "patchbay";
export const VERSION: string = createRequire(import.meta.url)("../package.json").version;
