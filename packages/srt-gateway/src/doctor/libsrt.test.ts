import { expect, test } from "vitest";
import { judgeLibsrt } from "./libsrt.ts";

test.for([
  ["1.5.1", "", "warn", /has CVE-2026-55868 and CVE-2026-55869 unless/],
  ["1.5.5", "* CVE-2026-55868: patched", "warn", /has CVE-2026-55869 unless/],
  ["1.5.1", "* CVE-2026-55869\n* CVE-2026-55868", "ok", /with the distribution's patches/],
  ["1.5.6", "", "ok", /^version 1.5.6$/],
  ["1.5.10", "", "ok", /^version 1.5.10$/],
])("libsrt %s with the changelog %j is %s", ([version, changelog, level, detail]) => {
  expect(judgeLibsrt(version, changelog)).toMatchObject({ level, detail: expect.stringMatching(detail) });
});
