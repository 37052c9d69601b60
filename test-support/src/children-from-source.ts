import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

// Child processes, such as the engine, run from source too. Set here, it spares the workers the loader.
const tsx = pathToFileURL(createRequire(import.meta.url).resolve("tsx"));
process.env.NODE_OPTIONS = `--import=${tsx} --conditions=@patchbay/source`;
