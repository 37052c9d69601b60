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
    text: 'jo_ann updated the source "a_b (x: 1)".',
    detail:
      "Key length: AES-256 · Stream id: hidden · Latency (ms): cleared · Largest IP packet, bytes: 1400 · Enabled: off",
  });
});

test.each([
  [
    "create_user",
    { id: "1", name: "a_b", role: "read", tags: ["x"] },
    'added the user "a_b". Role: Read · Tags: x',
  ],
  ["update_user", { name: "Bo", tags: null }, 'changed the user "Bo". All routes'],
  ["update_user", { name: "Bo", password: "changed" }, 'set a new password for "Bo". '],
  ["login", { address: "::1", wall: true }, "signed in as a wall. Address: ::1"],
  ["create_token", { name: "Desk", scope: "read", expires_at: null }, 'added the token "Desk". Scope: Read'],
  ["revoke_token", { name: "Helper", scope: "read", client: "a.test" }, 'revoked the grant "Helper". '],
  ["spare_protected_route", {}, "did not stop the route, since it is protected. "],
  [
    "control_routes",
    { refused: "scope", failed: "That takes the role operate, not read." },
    "tried to start or stop many routes. That takes the role operate, not read.",
  ],
  [
    "create_token",
    { refused: "tags", failed: "tags must be among your own: x." },
    "tried to add a token. Tags must be among their own: x.",
  ],
  [
    "drain_node",
    { refused: "tags", failed: "You are limited to tags, so you cannot drain a node." },
    "tried to drain a node. That is beyond their tags.",
  ],
])("%s is told as a person would tell it", (action, details, told) => {
  const { text, detail } = describeChange({ text: "", actor: "jo_ann", action, details });
  expect(`${text} ${detail}`).toBe(`jo_ann ${told}`);
});

test.each([
  ["started route.", {}, "started the route. "],
  ['switched route source to "route".', {}, 'switched to "route". '],
  ['tested route source "A".', {}, 'tested the source "A". '],
  ["started test signal.", { duration_s: 300 }, "started the test signal. For: 5 min"],
  ["deleted tag.", { name: "golf" }, "deleted a tag. Name: golf"],
  [
    'created destination "B".',
    { destination: { schema: "FILE" } },
    'created the destination "B". Type: Recording',
  ],
  ["updated route.", { route: { slate: "image" } }, "updated the route. Slate: A still"],
])("%s is not left spelt like its call", (story, details, told) => {
  const { text, detail } = describeChange({ text: `jo ${story}`, actor: "jo", route_id: "1", details });
  expect(`${text} ${detail}`).toBe(`jo ${told}`);
});

test("a schedule is told as one setting", () => {
  const details = { route: { schedule: { time_zone: "UTC", windows: [{}, {}] } } };
  expect(describeChange({ text: "jo updated route.", actor: "jo", details }).detail).toBe(
    "Schedule: 2 windows, UTC",
  );
});
