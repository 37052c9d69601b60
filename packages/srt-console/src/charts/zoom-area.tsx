import type { ChartArea } from "chart.js";
import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef, useState } from "react";
import { MOVES, partFor, type Stroke } from "./zoom.ts";
import classes from "./zoom-area.module.css";

/** A shorter stroke is a click or a tap, which shows a point's figures. */
const LEAST_PIXELS = 10;

const KEYS: Record<string, keyof typeof MOVES> = {
  "+": "Zoom in",
  "=": "Zoom in",
  "-": "Zoom out",
  ArrowLeft: "Earlier",
  ArrowRight: "Later",
};

export interface Zoom {
  /** Shows the part between two places, where 0 is the start of what is shown and 1 its end. */
  to(start: number, end: number): void;
  reset(): void;
}

interface Props {
  label: string;
  zoom: Zoom;
  /** Where the chart inside has drawn its data. */
  plot(): ChartArea | undefined;
  children: ReactNode;
}

/** Zooms a chart by a drag, a pinch or a key. */
export function ZoomArea({ label, zoom, plot, children }: Props) {
  const strokes = useRef(new Map<number, Stroke>()).current;
  const [selection, setSelection] = useState<object>();

  function placeOf({ clientX, currentTarget }: PointerEvent): number {
    const { left = 0, width = currentTarget.clientWidth } = plot() ?? {};
    return (clientX - currentTarget.getBoundingClientRect().left - left) / width;
  }

  function part() {
    const all = [...strokes.values()];
    const hasMoved = all.some(
      ({ start, end }) => Math.abs(end - start) * (plot()?.width ?? 0) >= LEAST_PIXELS,
    );
    return hasMoved ? partFor(all) : undefined;
  }

  function onPointerDown(event: PointerEvent) {
    if (event.button !== 0) return;
    (event.target as Element).setPointerCapture(event.pointerId);
    strokes.set(event.pointerId, { start: placeOf(event), end: placeOf(event) });
  }

  function onPointerMove(event: PointerEvent) {
    const [stroke, area] = [strokes.get(event.pointerId), plot()];
    if (!stroke || !area) return;
    stroke.end = placeOf(event);
    const [start = -1, end = 2] = part() ?? [];
    const { top, height, left, width } = area;
    const isInside = start >= 0 && end <= 1;
    setSelection(
      isInside ? { top, height, left: left + start * width, width: (end - start) * width } : undefined,
    );
  }

  function cancel() {
    strokes.clear();
    setSelection(undefined);
  }

  function onPointerUp() {
    const chosen = part();
    cancel();
    if (chosen) zoom.to(...chosen);
  }

  function onKeyDown(event: KeyboardEvent) {
    // With these the same keys zoom the page, or go back.
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const move = KEYS[event.key];
    if (move) zoom.to(MOVES[move][0], MOVES[move][1]);
    else if (event.key === "0") zoom.reset();
    else if (event.key === "Escape") cancel();
    else return;
    event.preventDefault();
  }

  return (
    <div
      role="application"
      aria-label={`${label}. Plus and minus zoom, the arrow keys move, and 0 resets.`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys that zoom.
      tabIndex={0}
      className={classes.area}
      onPointerCancel={cancel}
      {...{ onPointerDown, onPointerMove, onPointerUp, onKeyDown }}
    >
      {children}
      {selection && <div className={classes.selection} style={selection} />}
    </div>
  );
}
