import type { MiddlewareHandler } from "hono";
import { type JsonLimits, readJson } from "./read-json.ts";

export interface JsonBodyEnv {
  Variables: { body: unknown };
}

/** Parses the body into `c.var.body`, or answers 413 or 400 with `{ error }`. */
export function jsonBody(limits?: JsonLimits): MiddlewareHandler<JsonBodyEnv> {
  return async (c, next) => {
    const result = await readJson(c.req.raw, limits);
    if (!result.ok) return c.json({ error: result.problem.message }, result.problem.status);
    c.set("body", result.value);
    // The stream is spent, so later handlers that call `c.req.json()` are served from Hono's cache.
    // Its text is the one entry that Hono 4 and 5 both read.
    Object.assign(c.req.bodyCache, { text: Promise.resolve(JSON.stringify(result.value) ?? "") });
    return next();
  };
}
