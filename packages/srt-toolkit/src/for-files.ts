// Routes as a file. It is apart from the index, so that only its users load a YAML parser.
export type { NetworkOptions } from "@patchbay/srt-control/placement";
export { type AppliedFile, type ApplyFileOptions, applyRoutesFile } from "./files/apply.ts";
export { type RoutesFile, readRoutesFile } from "./files/routes-file.ts";
export { readVariables } from "./files/variables.ts";
export { exportStoredRoutes, storedRoutes, storedTools } from "./stored-files.ts";
