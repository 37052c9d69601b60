/** A `ref` for a control that its own action may remove. The focus then goes to the nearest part that is left. */
export function keepFocus(control: HTMLElement | null) {
  return () => {
    if (!control || control !== document.activeElement) return;
    const around: HTMLElement[] = [];
    for (let part = control.parentElement; part; part = part.parentElement)
      if (part.matches("article, section, form, main")) around.push(part);
    queueMicrotask(() => {
      const nearest = around.find((part) => part.isConnected);
      if (!nearest || document.activeElement !== document.body) return;
      nearest.tabIndex = -1;
      nearest.focus({ preventScroll: true });
    });
  };
}
