import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fail, ROOT, run } from "./run.js";

const STAMP = join(ROOT, "node_modules", ".installed-lockfile");

const lockfileHash = () =>
  createHash("sha256")
    .update(readFileSync(join(ROOT, "package-lock.json")))
    .digest("hex");

export function requireNode() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    fail(`Patchbay needs Node 20.19 or later, and this is ${process.version}.`);
  }
}

export function installDependencies() {
  if (existsSync(STAMP) && readFileSync(STAMP, "utf8") === lockfileHash()) return;
  console.log("Installing the npm dependencies.");
  // The build needs the dev dependencies under NODE_ENV=production too; native binaries are optional ones.
  const install = ["npm", "install", "--no-save", "--include=dev", "--include=optional", "--ignore-scripts"];
  if (!run(install)) fail(`The npm install failed. Fix the cause above, then run:\n\n  ${install.join(" ")}`);
  writeFileSync(STAMP, lockfileHash());
}

export function turbo(args, options) {
  return run([join(ROOT, "node_modules", ".bin", "turbo"), ...args], {
    env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1" },
    ...options,
  });
}

/** Turbo's cache makes this quick when nothing changed. */
export function build() {
  console.log("Building.");
  if (turbo(["run", "build"], { stdio: "ignore" })) return;
  // Only failed tasks run again, this time with their errors on screen.
  if (!turbo(["run", "build"])) fail("The build failed.");
}
