import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fail, isOnPath, ROOT, run } from "./run.js";

const TOOLS = join(ROOT, ".tools");

const packagesOf = (programs, manager) => [...new Set(programs.flatMap((program) => program[manager]))];

/** Installs the programs that are missing, or exits with the command that would. */
export function installPrograms(programs) {
  const unpacked = ["usr/bin", "usr/sbin"].map((folder) => join(TOOLS, folder));
  process.env.PATH = [process.env.PATH, ...unpacked].join(delimiter);

  const missing = programs.filter((program) => !program.isPresent());
  if (missing.length === 0) return;
  const names = missing.map((program) => program.name).join(", ");
  console.log(`Missing: ${names}.`);

  if (isOnPath("apt-get")) installWithApt(missing);
  else if (isOnPath("brew")) installWithHomebrew(missing);
  else {
    fail(
      `Neither apt nor Homebrew was found. Install ${names} with this system's package manager. ` +
        `Elsewhere the command is:\n\n  sudo apt-get install ${packagesOf(missing, "apt").join(" ")}` +
        `\n  brew install ${packagesOf(missing, "brew").join(" ")}`,
    );
  }
  // Asking again also puts on the PATH what its package does not.
  const stillMissing = missing.filter((program) => !program.isPresent()).map((program) => program.name);
  if (stillMissing.length > 0)
    fail(`The install ended well, yet this is missing: ${stillMissing.join(", ")}.`);
}

function installWithHomebrew(programs) {
  const command = ["brew", "install", ...packagesOf(programs, "brew")];
  console.log(`Installing: ${command.join(" ")}`);
  if (!run(command)) fail(`Homebrew failed. Run this, then try again:\n\n  ${command.join(" ")}`);
}

function installWithApt(programs) {
  // With no terminal to ask on, sudo must fail rather than wait for a password.
  const sudo = process.getuid() === 0 ? [] : process.stdin.isTTY ? ["sudo"] : ["sudo", "-n"];
  const options = {
    env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
    stdio: ["inherit", "ignore", "inherit"],
  };
  // Unpacking needs no root, and may well work with the package lists as they are.
  run([...sudo, "apt-get", "update", "-qq"], options);
  const obstacle = programs.map((program) => program.whyAptCannot?.()).find(Boolean);
  if (obstacle) fail(obstacle);
  const toInstall = [
    ...new Set(programs.flatMap((program) => (program.unpack ? missingLibraries(program) : program.apt))),
  ];
  if (toInstall.length > 0) {
    console.log(`Installing with apt: ${toInstall.join(" ")}`);
    const install = ["apt-get", "install", "-qq", "-y", "--no-install-recommends", ...toInstall];
    if (!run([...sudo, ...install], options)) {
      fail(
        `Could not install them. Run this, then try again:\n\n  sudo apt-get update && sudo ${install.join(" ")}`,
      );
    }
  }
  for (const program of programs) if (program.unpack) unpack(program.apt);
}

const missingLibraries = ({ libraries = () => [] }) =>
  libraries().filter((name) => !run(["dpkg", "--listfiles", name], { stdio: "ignore" }));

function unpack(packages) {
  console.log(`Unpacking into .tools, with no service: ${packages.join(" ")}`);
  const downloads = mkdtempSync(join(tmpdir(), "patchbay-debs-"));
  mkdirSync(TOOLS, { recursive: true });
  const unpacked =
    run(["apt-get", "download", "-qq", ...packages], { cwd: downloads }) &&
    readdirSync(downloads).every((file) => run(["dpkg-deb", "-x", join(downloads, file), TOOLS]));
  rmSync(downloads, { recursive: true });
  if (!unpacked) fail(`Could not download them. Run this, then try again:\n\n  sudo apt-get update`);
}
