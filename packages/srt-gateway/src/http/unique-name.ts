import type { BearerEnv, JsonBodyEnv } from "@patchbay/http-guard";
import { folded, type SrtToolkit } from "@patchbay/srt-toolkit";
import type { MiddlewareHandler } from "hono";
import pLimit from "p-limit";

const TAKEN = {
  errors: { name: ["has already been taken"] },
  hints: { name: "another route has this name" },
};

/**
 * With `?unique_name`, refuses to give a route another's name. A person is asked about routes by name alone, so the
 * console wants this. A program has their ids, and may name them alike as it could in HydraSRT.
 */
export function uniqueName({ control }: SrtToolkit): MiddlewareHandler<BearerEnv & JsonBodyEnv> {
  // The name must be stored before the next request looks for it.
  const inTurn = pLimit(1);
  return async (c, next) => {
    const { route_id, route } = Object(c.var.body);
    if (c.req.query("unique_name") === undefined || typeof route?.name !== "string") return next();
    return inTurn(async () => {
      const routes = (await control.views(c.var.caller)).map((view) => view.route);
      const namesakes = routes.filter(({ name }) => folded(name) === folded(route.name));
      const isOwn = namesakes.some(({ id, name }) => route_id === id || route_id === name);
      return namesakes.length === 0 || isOwn ? next() : c.json(TAKEN, 422);
    });
  };
}
