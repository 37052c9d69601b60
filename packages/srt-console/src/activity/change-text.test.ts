import { expect, test } from "vitest";
import { describeChange } from "./change-text.ts";

test("a change is told without keys or ids, and names stay as they are", () => {
  const source = {
    pbkeylen: 32,
    streamid: "[REDACTED]",
    latency: null,
    options: { mss: 1400 },
    enabled: false,
  };
  const text = 'jo_ann updated source "a_b (x: 1)" (pbkeylen: 32, streamid: "[REDACTED]", latency: nu…).';
  expect(describeChange({ text, actor: "jo_ann", details: { source_id: "1", source } })).toEqual({
    text: 'jo_ann updated source "a_b (x: 1)".',
    detail:
      "Key length: 32 · Stream id: hidden · Latency (ms): cleared · Largest IP packet, bytes: 1400 · Enabled: off",
  });
});
