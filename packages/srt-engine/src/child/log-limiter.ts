import type { LogEvent } from "../events.ts";
import type { LogLine } from "../protocol.ts";

const WINDOW_MS = 10_000;
const LINES_PER_WINDOW = 10;

interface Window {
  start: number;
  lines: number;
  dropped: number;
  lastDropped?: LogLine;
}

/** Lets through a few lines of each kind from each endpoint, and counts the rest. */
export class LogLimiter {
  readonly #windows = new Map<string, Window>();
  readonly #emit: (event: LogEvent) => void;

  constructor(emit: (event: LogEvent) => void) {
    this.#emit = emit;
  }

  write(line: LogLine, now: number): void {
    const kind = [line.routeId, line.endpointId, line.category, line.level].join();
    const window = this.#windows.get(kind) ?? { start: now, lines: 0, dropped: 0 };
    this.#windows.set(kind, window);
    if (window.lines++ < LINES_PER_WINDOW) {
      this.#emit({ type: "log", at: Date.now(), ...line, droppedCount: 0 });
      return;
    }
    window.dropped++;
    window.lastDropped = line;
  }

  /** Ends the windows that are over. The last line that each held back comes out with the count. */
  sweep(now: number): void {
    for (const [kind, { start, dropped, lastDropped }] of this.#windows) {
      if (now - start < WINDOW_MS) continue;
      this.#windows.delete(kind);
      if (lastDropped) this.#emit({ type: "log", at: Date.now(), ...lastDropped, droppedCount: dropped - 1 });
    }
  }
}
