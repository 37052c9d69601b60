import { expect, test } from "vitest";
import { rightsUpdate } from "./rights-update.ts";

const reader = (tags: string | null) => ({ role: "read", tags: tags === null ? null : [...tags] });

test.each([
  ["both add a tag", "a", "ab", "ac", { user: { tags: [..."abc"] } }],
  ["one that another took away stays away", "ab", "abc", "a", { user: { tags: [..."ac"] } }],
  ["another order is no change", "ab", "ba", "a", { user: {} }],
  ["a first limit", null, "a", null, { user: { tags: ["a"] } }],
  ["only All routes lifts a limit", "a", null, "a", { user: {}, clear: ["tags"] }],
  ["an emptied list goes to the gateway, which refuses it", "a", "", "a", { user: { tags: [] } }],
])("%s", (_, seen, wanted, now, update) => {
  expect(rightsUpdate(reader(seen), reader(wanted), reader(now))).toEqual(update);
});
