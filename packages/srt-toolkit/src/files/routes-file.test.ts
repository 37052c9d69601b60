import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { parseRoutes, readRoutesFile } from "./routes-file.ts";
import { toYaml } from "./to-yaml.ts";
import { readVariables } from "./variables.ts";

const SECRET = "hunter2hunter2";
const withSource = (...lines) =>
  `routes:\n  - name: Studio\n    sources:\n      - ${lines.join("\n        ")}\n`;
const routesIn = (text) => parseRoutes("f", text).routes;

function saved(content) {
  const file = join(temporaryFolder(), "f");
  writeFileSync(file, content);
  return file;
}

test.for([
  ["passphrase: 0012345678901234567890", { passphrase: "0012345678901234567890" }],
  ["streamid: 1e3", { streamid: "1e3" }],
  ["streamid: no", { streamid: "no" }],
  ["streamid: a#b  # a comment", { streamid: "a#b" }],
  ['streamid: "#!::r=a,m=publish"', { streamid: "#!::r=a,m=publish" }],
  ["passphrase: [REDACTED]", { passphrase: "[REDACTED]" }],
  ["name: 1.10", { name: "1.10" }],
  ["enabled: No", { enabled: false }],
  ["keep_listening: off", { keep_listening: false }],
  ["localport: 09000", { localport: 9000 }],
  ['latency: "200"', { latency: 200 }],
  ["latency: ~", { latency: null }],
  ["allowed_list: 10.0.0.0/8", { allowed_list: ["10.0.0.0/8"] }],
])("a value means what its field takes: %s", ([line, source]) => {
  expect(routesIn(withSource(line))[0].sources).toEqual([source]);
});

test("anchors and merges are followed, and a route's own words are kept", () => {
  const text = `x-srt: &srt {schema: SRT, latency: 200, name: base}
routes:
  - {name: no, slate: off, tags: [2024], schedule: {windows: [{start: 18:00, from: 2030-01-01}]}}
  - name: B
    sources: [{name: own, <<: *srt}, *srt]`;
  expect(routesIn(text)).toEqual([
    {
      name: "no",
      slate: "off",
      tags: ["2024"],
      schedule: { windows: [{ start: "18:00", from: "2030-01-01" }] },
    },
    { name: "B", sources: ["own", "base"].map((name) => ({ name, schema: "SRT", latency: 200 })) },
  ]);
});

const bomb = [..."abcdefghijkl"].map(
  (name, at, all) => `x-${name}: &${name} [${`${at ? `*${all[at - 1]}` : "z"},`.repeat(9)}]`,
);

test.for([
  [withSource("name: A", `streamid: #!::r=${SECRET}`), /^f:5: streamid is cut off at a "#"/],
  [withSource(`passphrase: abc #${SECRET}`), /^f:4: passphrase is cut off/],
  [withSource("name: Camera #1"), /^f:4: name is cut off/],
  [withSource("passphrase:", "name: A"), /^f:4: passphrase is empty/],
  [withSource(`passphrase: &${SECRET}`), /^f:4: .*anchor/],
  [withSource(`passphrase: *${SECRET}`), /^f:4: .*no anchor above/],
  [withSource(`passphrase: !${SECRET}`), /^f:4: .*YAML tag/],
  [withSource(`passphrase: @${SECRET}`), /^f:4: .*put it in quotes/],
  [withSource(`passphrase: {${SECRET}}`), /^f:4: passphrase must be text/],
  [withSource(`passphrase: “${SECRET}”`), /^f:4: .*curly quotes/],
  [withSource(`passphrase: "${SECRET}\\q"`), /^f:4: A backslash/],
  [withSource(`passphrase: ${SECRET}: b`), /^f:4: A value runs into a field/],
  [withSource(`passphrase: "${SECRET}`), /^f:4: A quote/],
  [withSource(`{passphrase: abc,${SECRET}}`), /^f:4: This is not a field's name/],
  [withSource(`{passphrase:${SECRET}}`), /^f:4: This is not a field's name/],
  [
    withSource(`passphrase: ${SECRET}`, `passphrase: ${SECRET}`),
    /^f:5: passphrase is given twice, first on line 4/,
  ],
  [`routes:\n  - name: A\n\tpassphrase: ${SECRET}\n`, /^f:3: .*tab/],
  [`[\n{"name": "A"\n "passphrase": "${SECRET}"}]`, /^f:[23]: /],
  [`[{"name": "A",\n "passphrase": "${SECRET}"}`, /^f:2: .*(cut short|not closed)/],
  ["routes: []\n---\nroutes: []\n", /^f:2: A second document/],
  ["```yaml\nroutes: []\n```\n", /^f:1: This is a Markdown code fence/],
  ['// Studio\n[{"name": "A"}]\n', /^f:1: A comment starts with "#"/],
  ["routes:\n  - name:\u00a0A\n    enabled: true\n", /^f:2: .*no-break space/],
  ["# nothing\n", /^f: It is empty/],
  ["routes:\n", /^f:1: It must hold "routes:"/],
  ["routes:\n- name: A\nsources: []\n", /^f:3: sources is not known beside routes/],
  [`routes:\n- ${SECRET}\n`, /^f:2: A route needs fields/],
  ['{"backup_version": "2.0", "routes": []}', /^f:1: .*backup_version 1.0/],
  [bomb.join("\n"), /aliases make it larger/],
  ["routes: &a [*a]", /nested too deeply/],
  ["routes: [&a {<<: *a}]", /nested too deeply/],
  ["[".repeat(3000), /^f:1: /],
])("a mistake is told by its line, with no secret (%#)", ([text, message]) => {
  expect(() => routesIn(text)).toThrow(message);
  expect(() => routesIn(text)).not.toThrow(SECRET);
});

test("an export that is cut anywhere is refused", () => {
  const text = toYaml([{ name: "A", sources: [{ localport: 9000 }] }, { name: "B" }]).trimEnd();
  expect(routesIn(text)).toHaveLength(2);
  for (let end = 0; end < text.length; end++)
    expect(() => routesIn(text.slice(0, end))).toThrow(/cut short|empty/);
});

test("a rule's mistake is put on its field's line, or else on its endpoint's", () => {
  const { refusal } = parseRoutes("f", withSource("name: Main", "latency: 5"));
  const mistakes = ["latency", "bind_port"].map((name) => ({
    field: `routes.0.sources.0.${name}`,
    message: "is odd",
  }));
  expect(refusal(mistakes).message).toBe(
    'f:4: Route "Studio", source "Main": bind_port is odd\nf:5: Route "Studio", source "Main": latency is odd',
  );
});

test("a file reads the same however it was saved, or is refused", async () => {
  const [text, routes] = ["- name: Café\n  enabled: true\n", [{ name: "Café", enabled: true }]];
  for (const content of [
    `\uFEFF${text.replaceAll("\n", "\r\n")}`,
    text.replaceAll("\n", "\r"),
    Buffer.from(`\uFEFF${text}`, "utf16le"),
    JSON.stringify({ routes }, null, "\t"),
  ])
    expect((await readRoutesFile(saved(content))).routes).toEqual(routes);
  await expect(readRoutesFile(saved(Buffer.from(`\n${text}`, "latin1")))).rejects.toThrow(/f:2: .*as UTF-8/);
  await expect(readRoutesFile(saved(Buffer.alloc(9 * 2 ** 20, "#")))).rejects.toThrow(/larger than 8 MB/);
});

test("a file of secrets gives each as it is written", async () => {
  const text = `# Studio\nA=#!::r=a,m=publish\r\nexport B="two words " # why\nC = a=b$c\n\n`;
  expect(await readVariables(saved(text))).toEqual({ A: "#!::r=a,m=publish", B: "two words ", C: "a=b$c" });
  const refusal = await readVariables(saved(`A=${SECRET} #b\n${SECRET}\nB=1\nB=2`)).catch(
    ({ message }) => message,
  );
  expect(refusal).toMatch(
    /f:1: It is not clear where A ends.*\n.*f:2: This is not NAME=value.*\n.*f:4: B is given twice/,
  );
  expect(refusal).not.toContain(SECRET);
});
