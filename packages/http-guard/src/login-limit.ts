import type { Context, MiddlewareHandler } from "hono";

export interface LoginLimitOptions {
  /** Tells clients apart, usually by `getConnInfo(c).remote.address`. */
  clientOf: (c: Context) => string | undefined;
  /** 10 unless set. */
  maxFailures?: number;
  /** One minute unless set. */
  windowMs?: number;
}

interface Attempts {
  failed: number;
  running: Set<Promise<void>>;
}

/** Further clients share one allowance, which bounds both memory and guessing from many addresses. */
const MAX_CLIENTS = 1000;
const OTHER_CLIENTS = "";

/** For a password route: after too many 401 replies, answers that client 429 until the window ends. */
export function loginLimit(options: LoginLimitOptions): MiddlewareHandler {
  const { clientOf, maxFailures = 10, windowMs = 60_000 } = options;
  let window = { endsAt: 0, clients: new Map<string, Attempts>() };

  return async (c, next) => {
    const now = performance.now();
    if (now >= window.endsAt) window = { endsAt: now + windowMs, clients: new Map() };
    const { endsAt, clients } = window;
    const address = clientOf(c) ?? OTHER_CLIENTS;
    const client = clients.has(address) || clients.size < MAX_CLIENTS ? address : OTHER_CLIENTS;
    const attempts = clients.get(client) ?? { failed: 0, running: new Set() };
    clients.set(client, attempts);
    const { running } = attempts;

    // Any running attempt may yet fail, so guesses sent all at once wait rather than pass the limit.
    while (running.size > 0 && attempts.failed + running.size >= maxFailures) await Promise.race(running);
    if (attempts.failed >= maxFailures) {
      const seconds = Math.max(1, Math.ceil((endsAt - performance.now()) / 1000));
      const error = `Too many failed logins. Try again in ${seconds} s.`;
      return c.json({ error }, 429, { "Retry-After": String(seconds) });
    }
    const attempt = next();
    const settled: Promise<void> = Promise.allSettled([attempt]).then(() => {
      running.delete(settled);
      if (c.res.status === 401) attempts.failed++;
    });
    running.add(settled);
    await settled;
    return attempt;
  };
}
