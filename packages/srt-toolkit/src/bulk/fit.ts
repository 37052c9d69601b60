import { bytesOf } from "@patchbay/srt-history";
import type { ApplyResult } from "./apply.ts";

/** Ids and addresses take a token for every two bytes or so, and a model is shown 25,000 tokens. */
export const DENSE_BYTES = 40_000;

/** As many from the start of a list as fit. */
export function firstThatFit<Item>(items: Item[], bytes: number): Item[] {
  let left = bytes;
  const over = items.findIndex((item) => {
    left -= bytesOf(item) + 1;
    return left < 0;
  });
  return over < 0 ? items : items.slice(0, over);
}

const WORST_FIRST = ["delete", "update", "create", "unchanged"];
const MOST_CHANGES = 50;

/** Shortens a result for a model. What is lost or interrupted is the last to be left out. */
export function fitted(result: ApplyResult): ApplyResult {
  if (bytesOf(result) <= DENSE_BYTES) return result;
  const { data, notes } = result;
  const interruptions = firstThatFit(data.interruptions, DENSE_BYTES / 5);
  const unlisted = data.unlisted && firstThatFit(data.unlisted, DENSE_BYTES / 20);
  const telling = data.routes
    .filter(({ action, kept, notes }) => action !== "unchanged" || kept || notes)
    .sort((a, b) => WORST_FIRST.indexOf(a.action) - WORST_FIRST.indexOf(b.action))
    .map(({ id: _, changes, kept, notes, ...route }) => ({
      ...route,
      ...(changes && { changes: changes.slice(0, MOST_CHANGES) }),
      ...(changes && changes.length > MOST_CHANGES && { changes_total: changes.length }),
      ...(kept && { kept: kept.slice(0, MOST_CHANGES) }),
      ...(notes && { notes: notes.slice(0, MOST_CHANGES) }),
    }));
  const rest = { ...data, interruptions, ...(unlisted && { unlisted }), routes: [] };
  const routes = firstThatFit(telling, DENSE_BYTES - bytesOf([rest, notes]) - 500);
  const shown = `${routes.length} of ${data.routes.length} routes, deleted and changed ones first, and ${interruptions.length} of ${data.interruptions.length} interruptions`;
  const note = `Shortened to fit: it shows ${shown}. The counts are of the whole list.`;
  return { data: { ...rest, routes }, notes: [...notes, note] };
}
