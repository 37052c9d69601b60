import type { Context, MiddlewareHandler } from "hono";

export interface LoginLimitOptions {
  /** Tells clients apart, usually by `getConnInfo(c).remote.address`. */
  clientOf: (c: Context) => string | undefined;
  /** 10 unless set. */
  maxFailures?: number;
  /** One minute unless set. */
  windowMs?: number;
}

/** Further clients share one allowance, which bounds both memory and guessing from many addresses. */
const MAX_CLIENTS = 1000;
const OTHER_CLIENTS = "";

/** For a password route: after too many 401 replies, answers that client 429 until the window ends. */
export function loginLimit(options: LoginLimitOptions): MiddlewareHandler {
  const { clientOf, maxFailures = 10, windowMs = 60_000 } = options;
  let window = { endsAt: 0, failures: new Map<string, number>() };

  return async (c, next) => {
    const now = performance.now();
    if (now >= window.endsAt) window = { endsAt: now + windowMs, failures: new Map() };
    const { endsAt, failures } = window;
    const address = clientOf(c) ?? OTHER_CLIENTS;
    const client = failures.has(address) || failures.size < MAX_CLIENTS ? address : OTHER_CLIENTS;
    const count = (change: number) => failures.set(client, (failures.get(client) ?? 0) + change);

    if ((failures.get(client) ?? 0) >= maxFailures) {
      const seconds = Math.ceil((endsAt - now) / 1000);
      const error = `Too many failed logins. Try again in ${seconds} s.`;
      return c.json({ error }, 429, { "Retry-After": String(seconds) });
    }
    // Counted first and refunded after, so that guesses sent all at once cannot pass the limit.
    count(1);
    await next();
    if (c.res.status !== 401) count(-1);
    return undefined;
  };
}
