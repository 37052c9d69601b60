import { expect, test } from "vitest";
import { nameParts } from "./name-parts.ts";

test.each([
  ["League feed [1]", "League feed [87]"],
  ["League feed [1 ]to London", "League feed [2 ]to London"],
  ["Cam [1 ]to the [north]", "Cam [1 ]to the [south]", "Cam [2 ]to the north"],
  ["Feed of the day", "Feed of the day [backup]"],
  ["studio_feed_[a]", "studio_feed_[b]"],
  ["東京中継[北]", "東京中継[南]"],
  ["#1 (alone) 🎥"],
])("what tells %s from the others is in brackets", (...marked) => {
  const parts = nameParts(marked.map((name) => name.replace(/[[\]]/g, "")));
  const shown = [...parts.values()].map((all) =>
    all.map(({ text, isTelling }) => (isTelling ? `[${text}]` : text)).join(""),
  );
  expect(shown).toEqual(marked);
});
