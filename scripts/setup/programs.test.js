import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ffmpegWith, temporaryFolder } from "@patchbay/test-support";
import { expect, test } from "vitest";

const SET_UP = `
  import { GATEWAY_PROGRAMS } from "./programs.js";
  import { installPrograms } from "./system-packages.js";
  installPrograms(GATEWAY_PROGRAMS);
  console.log("Ready with", process.env.PATH.split(":")[0]);`;

/** Sets up on a machine whose only programs are these shell scripts. */
function setUpWith(scripts, env = {}) {
  const PATH = temporaryFolder();
  for (const [name, script] of Object.entries(scripts)) {
    writeFileSync(join(PATH, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  const options = { cwd: import.meta.dirname, env: { PATH, ...env }, encoding: "utf8" };
  return spawnSync(process.execPath, ["--input-type=module", "--eval", SET_UP], options);
}

const ffmpeg = (...without) => `PATH='${ffmpegWith({ without })}' exec ffmpeg "$@"`;
const OLD_UBUNTU = { ldconfig: "echo libsrt.so.1.4", "apt-cache": "echo libsrt1.4-openssl", "apt-get": "" };

test("with no package manager, it names what is missing and the commands that would install it", () => {
  const { status, stdout, stderr } = setUpWith({});
  expect([status, stdout]).toEqual([1, "Missing: ffmpeg.\n"]);
  expect(stderr).toMatch(/sudo apt-get install ffmpeg\n +brew install ffmpeg-full/);
});

test("when apt refuses, it prints the exact command to run", () => {
  const { status, stderr } = setUpWith({ "apt-get": "exit 100" });
  expect(status).toBe(1);
  expect(stderr).toContain(
    "sudo apt-get update && sudo apt-get install -qq -y --no-install-recommends ffmpeg",
  );
});

test("beside Homebrew's plain ffmpeg, it installs the full one and puts that first", () => {
  const HOMEBREW_PREFIX = temporaryFolder();
  const brew = '/bin/mkdir -p "$HOMEBREW_PREFIX/opt/$2/bin"';
  const { stdout } = setUpWith({ ffmpeg: ffmpeg("srt", "drawtext"), brew }, { HOMEBREW_PREFIX });
  expect(stdout).toContain(`Ready with ${HOMEBREW_PREFIX}/opt/ffmpeg-full/bin`);
});

test("an ffmpeg that apt's would not replace is reported, and the gateway may start", () => {
  const { stdout } = setUpWith({ ffmpeg: ffmpeg("srt"), "apt-get": "exit 100" });
  expect(stdout).toMatch(/^The first ffmpeg on the PATH lacks srt\..*\nReady/);
});

test("where apt has only libsrt 1.4, it says how to build one, and then takes PATCHBAY_LIBSRT", () => {
  const machine = { ...OLD_UBUNTU, ffmpeg: ffmpeg() };
  const { status, stderr } = setUpWith(machine);
  expect(status).toBe(1);
  expect(stderr).toMatch(/apt has only an older one.*export PATCHBAY_LIBSRT=/s);
  expect(stderr).not.toContain("libsrt1.5-openssl");
  expect(setUpWith(machine, { PATCHBAY_LIBSRT: "srt/build/libsrt.so" }).stdout).toMatch(/^Ready/);
});
