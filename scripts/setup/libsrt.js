import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { HOMEBREW_PREFIXES } from "./homebrew.js";

const PACKAGE = "libsrt1.5-openssl";

function isPresent() {
  // The engine says so if that file does not load.
  if (process.env.PATCHBAY_LIBSRT) return true;
  if (process.platform === "darwin") {
    return HOMEBREW_PREFIXES.some((prefix) => existsSync(`${prefix}/lib/libsrt.dylib`));
  }
  const env = { ...process.env, PATH: `${process.env.PATH}:/sbin` };
  const { stdout } = spawnSync("ldconfig", ["-p"], { encoding: "utf8", env });
  return /libsrt(-gnutls)?\.so\.1\.5/.test(stdout ?? "");
}

function whyAptCannot() {
  const offered = spawnSync("apt-cache", ["pkgnames", "libsrt1"], { encoding: "utf8" }).stdout ?? "";
  // With nothing on offer, it is the package lists that are missing.
  if (offered === "" || offered.includes(PACKAGE)) return undefined;
  return `Patchbay needs libsrt 1.5, and this system's apt has only an older one. Debian 12 and Ubuntu 24.04 have it.
To stay on this system, build it, then try again:

  sudo apt-get install cmake g++ git libssl-dev make pkg-config
  git clone --depth 1 --branch v1.5.6 https://github.com/Haivision/srt
  cmake -S srt -B srt/build && make -C srt/build
  export PATCHBAY_LIBSRT="$PWD/srt/build/libsrt.so"`;
}

export const LIBSRT = { name: "libsrt", isPresent, whyAptCannot, apt: [PACKAGE], brew: ["srt"] };
