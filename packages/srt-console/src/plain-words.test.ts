import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { plainWords } from "./plain-words.ts";

test.each([
  ["Give it the new ones (get_connect_info).", "Give it the new ones."],
  ["The route is stopped. Start it with start_route.", "The route is stopped. Start it."],
  ["For two encoders, set backup_mode to passive.", "For two encoders, set Failover to “Automatic”."],
  ["Raise options.max_receivers.", "Raise “Most receivers at once”."],
  ["Check the host and port in location.", "Check the host and port in “URL with stream key”."],
  ["The link is a secret. An admin gets one with reveal.", "The link is a secret. An admin can reveal it."],
  ["Refused [::1]:5 (wrong_passphrase): wrong passphrase.", "Refused [::1]:5: wrong passphrase."],
  ['It would feed itself: "A" -> "A -> B"', 'It would feed itself: "A" → "A -> B"'],
  ['No route has the tag "x". See list_tags.', 'No route has the tag "x".'],
  ["Its source at position 0 is silent.", "Its source 1 is silent."],
])("%s", (text, plain) => {
  expect(plainWords(text)).toBe(plain);
});

test.each([
  'The source "a \\" (get_route) max_gb" is silent.',
  "As root, run sysctl -w net.core.rmem_max=4194304.",
  "Use one size (pkt_size=1316).",
])("a name or a command stays as it is: %s", (text) => {
  expect(plainWords(text)).toBe(text);
});

test("no finding or condition keeps the name of a tool or a field", () => {
  const folders = [
    "srt-control/src/health",
    "srt-control/src/kinds",
    "srt-cluster/src/views",
    "srt-cluster/src/watch",
  ];
  const sentences = folders.flatMap((folder) => {
    const root = join(import.meta.dirname, "../..", folder);
    return readdirSync(root, { recursive: true })
      .filter((file) => /(?<!\.test)\.ts$/.test(file))
      .flatMap(
        (file) => readFileSync(join(root, file), "utf8").match(/(?<=["`])[A-Z].* .*\.(?=["`])/g) ?? [],
      );
  });
  expect(sentences.length).toBeGreaterThan(100);
  const said = sentences.map((sentence) => plainWords(sentence.replace(/\$\{.*?\}/g, "1")));
  expect(
    said.filter((text) =>
      /\b[a-z]+_[a-z_]+\b(?!=)|\blocation\b/.test(text.replace(/rtp_mpegts|pix_fmt/, "")),
    ),
  ).toEqual([]);
});
