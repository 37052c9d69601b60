import { execFileSync } from "node:child_process";
import { readFileSync, realpathSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { checkLibsrt } from "@patchbay/srt-engine";
import { type Finding, findingsOn } from "./finding.ts";

const FLAWS = ["CVE-2026-55868", "CVE-2026-55869"];
const FIRST_FIXED = "1.5.6";
const { ok, warn, fail } = findingsOn("libsrt");

export function checkSrtLibrary(): Finding {
  const library = checkLibsrt();
  if (!library.ok) return fail("the gateway cannot start without it", library.message);
  return judgeLibsrt(library.version, packageChangelog());
}

/** A distribution patches a flaw without raising the version, and names it in its changelog. */
export function judgeLibsrt(version: string, changelog: string): Finding {
  if (version.localeCompare(FIRST_FIXED, "en", { numeric: true }) >= 0) return ok(`version ${version}`);
  const open = FLAWS.filter((flaw) => !changelog.includes(flaw));
  if (open.length === 0)
    return ok(`version ${version}, with the distribution's patches for ${FLAWS.join(" and ")}`);
  return warn(
    `version ${version} has ${open.join(" and ")} unless your distribution patched it, and no changelog here says so. A peer could crash the engine or weaken encryption`,
    `install the distribution's security update, or libsrt ${FIRST_FIXED} or later (PATCHBAY_LIBSRT may name its file)`,
  );
}

/** Of the Debian package that owns the libsrt in this process. Empty for any other libsrt. */
function packageChangelog(): string {
  try {
    const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] };
    const file = realpathSync(sharedObjects.find((path) => /\/libsrt[^/]*$/.test(path)) ?? "/no libsrt");
    const [owner] = execFileSync("dpkg-query", ["--search", file], { stdio: "pipe" }).toString().split(":");
    return gunzipSync(readFileSync(`/usr/share/doc/${owner}/changelog.Debian.gz`)).toString();
  } catch {
    return "";
  }
}
