import { Anchor } from "@mantine/core";
import { useState } from "react";

/** Shortens a list that can be very long. `toggle` is the button that shows the rest, if there is any. */
export function useFirstFew<Item>(items: Item[], few: number) {
  const [showsAll, setShowsAll] = useState(false);
  const toggle = items.length > few && (
    <Anchor component="button" type="button" size="sm" w="fit-content" onClick={() => setShowsAll(!showsAll)}>
      {showsAll ? "Show fewer" : `Show all ${items.length}`}
    </Anchor>
  );
  return { shown: showsAll ? items : items.slice(0, few), toggle };
}
