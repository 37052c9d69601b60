import type { Route } from "../model/route.ts";
import { put } from "../store/save.ts";
import type { Command } from "./command.ts";
import { createRoute, type NewRoute } from "./routes.ts";

/** Creates a route in another's likeness, with that one's slate image. */
export function copyRoute({ id, slateImage }: Route, copy: NewRoute): Command {
  const create = createRoute({ ...copy, ...(slateImage && { slateImage }) });
  return (draft) => {
    const edit = create(draft);
    return {
      ...edit,
      async store(trx) {
        if (!slateImage) return;
        const row = await trx
          .selectFrom("slates")
          .select("image")
          .where("route_id", "=", id)
          .executeTakeFirst();
        if (row) await put(trx, ["slates", "route_id"], { route_id: String(edit.routeId), image: row.image });
      },
    };
  };
}
