import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fail, ROOT, run } from "../scripts/setup/run.js";
import { build } from "../scripts/setup/workspace.js";

const { GITHUB_SERVER_URL = "https://github.com", GITHUB_REPOSITORY = process.argv[2] } = process.env;
if (!/^[\w.-]+\/[\w.-]+$/.test(GITHUB_REPOSITORY ?? "")) {
  fail(
    "The release workflow publishes. For a package's first publish, run: npm run release:publish -- OWNER/REPOSITORY\n" +
      "To try a release here, run: npm run release:rehearse",
  );
}

build();

// npm accepts provenance only from the repository that a package names.
const url = `git+${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}.git`;
for (const name of readdirSync(join(ROOT, "packages"))) {
  const directory = `packages/${name}`;
  const field = `repository=${JSON.stringify({ type: "git", url, directory })}`;
  if (!run(["npm", "pkg", "set", "--json", field, "--workspace", directory])) fail(`Could not edit ${name}.`);
}

process.exitCode = run([join(ROOT, "node_modules", ".bin", "changeset"), "publish"]) ? 0 : 1;
