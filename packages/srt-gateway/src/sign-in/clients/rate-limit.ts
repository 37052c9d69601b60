const WINDOW_MS = 60_000;
const MAX_ADDRESSES = 10_000;

/** Counts a request, and gives the seconds that its address must wait: 0 within the limit. */
export function rateLimit(perMinute: number): (address: string, now?: number) => number {
  const windows = new Map<string, { endsAt: number; count: number }>();

  return (address, now = performance.now()) => {
    // The oldest come first. Past the cap they make way, since refusing newcomers would lock everyone out.
    for (const [other, { endsAt }] of windows) {
      if (endsAt > now && windows.size <= MAX_ADDRESSES) break;
      windows.delete(other);
    }
    const window = windows.get(address) ?? { endsAt: now + WINDOW_MS, count: 0 };
    windows.set(address, window);
    return ++window.count <= perMinute ? 0 : Math.ceil((window.endsAt - now) / 1000);
  };
}
