import { expect, test } from "vitest";
import { programFindings } from "./program-findings.ts";

test.each([
  ["rtmp-publisher", [7, 9], ["Programs present: 7, 9."]],
  ["rtmp-publisher", [7], []],
  ["udp-sender", [7, 9], []],
])("a %s of the programs %j is told of as %j", (type, numbers, evidence) => {
  const stream = { programs: numbers.map((number) => ({ number })) };
  const live = { activeSourceId: "in", sources: [{ id: "in", stream }] };
  const findings = programFindings({ link: { type }, enabled: true }, { live });
  expect(findings.map((finding) => finding.evidence)).toEqual(evidence);
});
