import type { MiddlewareHandler } from "hono";
import { createHostCheck, type HostGuardOptions } from "./host-check.ts";

// With no list of headers, those that a preflight asks for are allowed. Tools may name their own, as Mcp-Param-*.
const CORS = {
  origin: (origin: string) => origin,
  exposeHeaders: ["Mcp-Session-Id", "Mcp-Protocol-Version", "WWW-Authenticate", "Retry-After"],
  maxAge: 600,
};

let sharing: MiddlewareHandler | undefined;

/** Hono's part loads late, so that a stdio server never pays for it. */
const shareWithPage: MiddlewareHandler = async (c, next) => {
  sharing ??= (await import("hono/cors")).cors(CORS);
  return sharing(c, next);
};

/**
 * Answers 403 to a foreign Host or Origin, which is how a web page would reach a private server.
 * Pages of the origins that the options name get CORS, and no others do.
 */
export function hostGuard(options: HostGuardOptions): MiddlewareHandler {
  const check = createHostCheck(options);
  // Callers repeat the same two headers, so the last pair that passed needs no parsing.
  let passed: { host: string; origin: string | undefined; isNamed?: boolean } | undefined;

  return async (c, next) => {
    const host = c.req.header("host") ?? new URL(c.req.url).host;
    const origin = c.req.header("origin");
    if (passed?.host !== host || passed.origin !== origin) {
      const { error, isNamed } = check(host, origin);
      if (error) return c.json({ error }, 403);
      passed = { host, origin, isNamed };
    }
    return passed.isNamed ? shareWithPage(c, next) : next();
  };
}
