import type { Request } from "./commands/run.ts";
import type { Control } from "./control.ts";
import type { Actor } from "./model/actor.ts";
import { beyondLimit } from "./model/sight.ts";

function closed(): never {
  throw beyondLimit("do this");
}

/**
 * A control in which only the routes with one of these tags exist, whoever its user says is asking. Each member is
 * named, so that a new one is not open before somebody has thought about it.
 */
export function controlWithin(control: Control, tags: readonly string[]): Control {
  const limited = (actor?: Actor): Actor => ({ id: "unknown", name: "unknown", scopes: [], ...actor, tags });
  const asking = (request: Request): Request => ({ ...request, actor: limited(request.actor) });
  return {
    run: (command, request) => control.run(command, asking(request)),
    setSlateImage: (routeId, image, request) => control.setSlateImage(routeId, image, asking(request)),
    startTestSignal: (view, seconds, request) => control.startTestSignal(view, seconds, asking(request)),
    stopTestSignal: (routeId, request) => control.stopTestSignal(routeId, asking(request)),
    probeLink: (link, sourceId, actor) => control.probeLink(link, sourceId, limited(actor)),
    view: (routeId, actor) => control.view(routeId, limited(actor)),
    views: (actor, routeId) => control.views(limited(actor), routeId),
    viewOf: (route, actor) => control.viewOf(route, limited(actor)),
    findRouteId: (idOrName) => control.findRouteId(idOrName, limited()),
    tags: () => control.tags(limited()),
    recordings: {
      async list(query) {
        const routeIds = (await control.views(limited(), query.routeId)).map(({ route }) => route.id);
        const { total, files } = await control.recordings.list({ ...query, routeIds });
        // A node that is still to be upgraded lists every route's.
        const own = files.filter(({ routeId }) => routeIds.includes(routeId));
        return { total: total - files.length + own.length, files: own };
      },
      listHere: closed,
      open: closed,
      stop: closed,
    },
    // These work on what one of the above gave, or on nothing of any route's.
    summary: control.summary,
    health: control.health,
    connectInfo: control.connectInfo,
    farEnd: control.farEnd,
    thumbnail: control.thumbnail,
    probeSource: control.probeSource,
    links: control.links,
    aliases: control.aliases,
    freePorts: control.freePorts,
    get reconciler() {
      return closed();
    },
    get playback() {
      return closed();
    },
    stop: closed,
  };
}
