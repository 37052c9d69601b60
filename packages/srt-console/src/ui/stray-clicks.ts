/**
 * Drops the second half of a double click when it lands on something else than the first did: on a dialog that has
 * just opened, on the page behind one that has closed, or on the row that has moved up.
 */
export function ignoreStrayClicks(): void {
  let first: Element | undefined;
  let isStray = false;

  function drop(event: MouseEvent) {
    if (!isStray || event.detail <= 1) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  function judge(event: MouseEvent) {
    const target = event.target as Element;
    if (event.detail <= 1) first = target.closest("a, button, label, summary") ?? target;
    isStray = !first?.contains(target);
    drop(event);
  }

  addEventListener("mousedown", judge, true);
  addEventListener("click", drop, true);
}
