import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "./folders.ts";

/** `flag` has Node note what it imports, in each process whose script's path holds `script`. */
export function watchImports(script = "") {
  const folder = temporaryFolder();
  const [list, preload] = [join(folder, "imports"), join(folder, "preload.cjs")];
  writeFileSync(
    join(folder, "hooks.mjs"),
    `import { appendFileSync } from "node:fs";
    export function load(url, context, next) {
      appendFileSync(${JSON.stringify(list)}, url + "\\n");
      return next(url, context);
    }`,
  );
  writeFileSync(
    preload,
    `if (require("node:worker_threads").isMainThread && process.argv[1].includes(${JSON.stringify(script)}))
      require("node:module").register("./hooks.mjs", require("node:url").pathToFileURL(__filename));`,
  );
  return {
    flag: `--require=${preload}`,
    has: (part: string): boolean => readFileSync(list, "utf8").includes(part),
  };
}
