import type { MiddlewareHandler } from "hono";
import { createHostCheck, type HostGuardOptions } from "./host-check.ts";

/** Answers 403 to a foreign Host or Origin, which is how a web page would reach a private server. */
export function hostGuard(options: HostGuardOptions): MiddlewareHandler {
  const check = createHostCheck(options);
  // Callers repeat the same two headers, so the last pair that passed needs no parsing.
  let passed: { host: string; origin: string | undefined } | undefined;

  return async (c, next) => {
    const host = c.req.header("host") ?? new URL(c.req.url).host;
    const origin = c.req.header("origin");
    if (passed?.host !== host || passed.origin !== origin) {
      const error = check(host, origin);
      if (error) return c.json({ error }, 403);
      passed = { host, origin };
    }
    return next();
  };
}
