import type { MouseEvent } from "react";

/** Ignores the second half of a double click, which may land on another button than the first did. */
export const singleClick = (handler: () => unknown) => (event: MouseEvent) => {
  if (event.detail <= 1) handler();
};
