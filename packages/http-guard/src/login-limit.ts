import type { Context, MiddlewareHandler } from "hono";
import { ipv6Network } from "./client-address.ts";

export interface LoginLimitOptions {
  /** Tells clients apart, usually by address: see `clientAddress`. An IPv6 address counts as its /64. */
  clientOf: (c: Context) => string | undefined;
  /** 10 unless set. */
  maxFailures?: number;
  /** One minute unless set. */
  windowMs?: number;
  /** Whether a request that has been answered was a wrong guess. Status 401, unless set. */
  hasFailed?: (c: Context) => boolean;
}

interface Attempts {
  failed: number;
  /** Requests that wait or run. */
  present: number;
  running: Set<Promise<void>>;
}

/** Further clients share one allowance, which bounds both memory and guessing from many addresses. */
const MAX_CLIENTS = 1000;
const OTHER_CLIENTS = "";
/** One site has 65,536 networks, and would otherwise fill the table alone. */
const ALLOWANCES_FOR_A_SITE = 10;

/** For a password route: after too many 401 replies, answers that client 429 until the window ends. */
export function loginLimit(options: LoginLimitOptions): MiddlewareHandler {
  const { clientOf, maxFailures = 10, windowMs = 60_000, hasFailed = (c) => c.res.status === 401 } = options;
  const byClient = limiter(maxFailures, windowMs, hasFailed);
  const bySite = limiter(maxFailures * ALLOWANCES_FOR_A_SITE, windowMs, hasFailed);

  return (c, next) => {
    const client = clientOf(c) ?? OTHER_CLIENTS;
    const [network, site] = [ipv6Network(client, 64), ipv6Network(client, 48)];
    if (!network || !site) return byClient(client, c, next);
    return bySite(site, c, async () => {
      const refusal = await byClient(network, c, next);
      if (refusal) c.res = refusal;
    });
  };
}

function limiter(maxFailures: number, windowMs: number, hasFailed: (c: Context) => boolean) {
  let window = { endsAt: 0, clients: new Map<string, Attempts>() };

  return async (name: string, c: Context, next: () => Promise<void>): Promise<Response | undefined> => {
    const now = performance.now();
    if (now >= window.endsAt) window = { endsAt: now + windowMs, clients: new Map() };
    const { endsAt, clients } = window;
    const client = clients.has(name) || clients.size < MAX_CLIENTS ? name : OTHER_CLIENTS;
    const attempts = clients.get(client) ?? { failed: 0, present: 0, running: new Set() };
    clients.set(client, attempts);
    const { running } = attempts;

    attempts.present++;
    try {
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
        if (hasFailed(c)) attempts.failed++;
      });
      running.add(settled);
      await settled;
      await attempt;
      return undefined;
    } finally {
      // Only those who have guessed wrong keep a place in the table.
      if (--attempts.present === 0 && attempts.failed === 0) clients.delete(client);
    }
  };
}
