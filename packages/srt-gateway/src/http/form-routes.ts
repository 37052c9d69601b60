import type { BearerEnv, JsonBodyEnv } from "@patchbay/http-guard";
import type { SrtToolkit } from "@patchbay/srt-toolkit";
import { type Context, Hono } from "hono";

type Env = BearerEnv & JsonBodyEnv;

const PATH = "/:direction{source|destination}";
const NOT_FOUND = { error: "Not found" };

const directionOf = (c: Context) => c.req.param("direction") as "source" | "destination";

function storedIn(c: Context<Env>) {
  const { route_id: routeId = "", endpoint_id: id } = c.req.query();
  return id === undefined ? undefined : { routeId, id, caller: c.var.caller };
}

/** What the console's endpoint forms are built from. Neither route changes anything. */
export function formRoutes(toolkit: SrtToolkit): Hono<Env> {
  return new Hono<Env>()
    .get(PATH, async (c) => {
      const form = await toolkit.endpointForm(directionOf(c), storedIn(c));
      return form ? c.json({ data: form }) : c.json(NOT_FOUND, 404);
    })
    .post(PATH, async (c) => {
      const { url } = Object(c.var.body);
      const read = await toolkit.formOfUrl(directionOf(c), typeof url === "string" ? url : "", storedIn(c));
      return read ? c.json(read, "data" in read ? 200 : 422) : c.json(NOT_FOUND, 404);
    });
}
