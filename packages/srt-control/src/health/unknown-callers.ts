import { listenerPicker } from "@patchbay/srt-engine";
import { HOUR, isoTime } from "@patchbay/wording";
import { visibleStreamId } from "../model/actor.ts";
import { liveEndpoint, type RouteView } from "../model/view.ts";

/** A stranger chooses the id, and a model reads it. */
const MOST_SHOWN_CHARACTERS = 120;

/** The callers of the last hour whose stream id no running listener on their port has, newest first. */
export function unknownCallerRecords(views: RouteView[], now = Date.now()) {
  const listeners = views.flatMap(({ route, live, actor }) =>
    route.endpoints.flatMap(({ id, link }) =>
      link.type === "srt-listener"
        ? [{ route, actor, port: link.listenPort, streamId: link.streamId, live: liveEndpoint(live, id) }]
        : [],
    ),
  );
  // All listeners of a port report the same callers.
  const heard = new Map(
    listeners.flatMap(({ port, actor, live }) =>
      (live?.unknownCallers ?? [])
        .filter(({ at }) => now - at < HOUR)
        .map((caller) => [`${port} ${caller.address} ${caller.streamId}`, { caller, port, actor }] as const),
    ),
  );
  const pickers = new Map<number, ReturnType<typeof listenerPicker<(typeof listeners)[number]>>>();
  return [...heard.values()]
    .sort((a, b) => b.caller.at - a.caller.at)
    .flatMap(({ caller, port, actor }) => {
      const pick = pickers.get(port) ?? listenerPicker(listeners.filter((one) => one.port === port));
      pickers.set(port, pick);
      const meant = pick(caller.streamId);
      // Its listener has been added or started since.
      if (meant?.live && meant.live.state !== "ended") return [];
      return {
        listener_port: port,
        address: caller.address,
        stream_id: visibleStreamId(caller.streamId?.slice(0, MOST_SHOWN_CHARACTERS) ?? null, actor),
        count: caller.count,
        at: isoTime(caller.at),
        /** The route that has this id on a listener that is not open. */
        meant_for_route_id: meant?.route.id ?? null,
      };
    });
}
