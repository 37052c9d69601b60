import { hostAndPort } from "@patchbay/srt-engine/model";
import { isoSeconds, isoTime } from "@patchbay/wording";
import { linkType } from "../kinds/kinds.ts";
import { ControlError } from "../model/control-error.ts";
import { endpointLabel, endpointsOf, type Route, requireEndpoint, started } from "../model/route.ts";
import { liveEndpoint } from "../model/view.ts";
import { type Command, onRoute } from "./command.ts";
import { interruptionOf } from "./guard.ts";

const FAULTS = {
  silent: "is delivering nothing",
  no_media: "sends no audio or video",
  missing_track: "has lost a track",
  damaged: "keeps losing packets",
};

function assertStartable(route: Route): void {
  if (endpointsOf(route, "source").some(({ enabled }) => enabled)) return;
  const message =
    "The route has no enabled source. Add one with create_source, or enable one with update_source.";
  throw new ControlError("no_source", message);
}

/** Asking for what is already so is a decision too, which a schedule's pending start or stop must not undo. */
const reaffirmed = (route: Route): Route =>
  route.schedule ? { ...route, wanted: { ...route.wanted } } : route;

/** Starting a running route changes nothing. A port that cannot be bound holds up no other, and is `pending`. */
export function startRoute(routeId: string): Command {
  return onRoute("start_route", routeId, (route) => {
    assertStartable(route);
    const isRepeat = route.wanted.running;
    return { route: isRepeat ? reaffirmed(route) : started(route), act: { type: "start" }, isRepeat };
  });
}

export function stopRoute(routeId: string): Command {
  return onRoute("stop_route", routeId, (route) => {
    const wanted = { ...route.wanted, running: false, stoppedAt: isoSeconds() };
    return { route: route.wanted.running ? { ...route, wanted } : reaffirmed(route) };
  });
}

export function restartRoute(routeId: string): Command {
  return onRoute("restart_route", routeId, (route, { live }) => {
    assertStartable(route);
    const interrupts =
      route.wanted.running && interruptionOf(route, live(routeId), "drop all its connections");
    return { route: started(route), act: { type: "reopen" }, interrupts };
  });
}

/** On a stopped route, it stores the choice. */
export function switchSource(routeId: string, sourceId: string): Command {
  return onRoute("switch_route_source", routeId, (route, draft) => {
    const source = requireEndpoint(route, "source", sourceId);
    if (!source.enabled) throw new ControlError("disabled", "Source is disabled");
    const live = route.wanted.running ? draft.live(routeId) : undefined;
    const target = liveEndpoint(live, sourceId);
    if (live && !target)
      throw new ControlError(
        "not_open",
        `The ${endpointLabel(source)} could not be opened, so it cannot go on air.`,
      );
    const verdict = live?.sources.find(({ id }) => id === sourceId)?.verdict ?? "silent";
    const fault =
      live !== undefined && sourceId !== live.activeSourceId && verdict !== "playing" && FAULTS[verdict];
    const effect = `switch it to its ${endpointLabel(source)}, which ${fault}`;
    return {
      endpointId: sourceId,
      route: { ...route, choice: { sourceId, reason: "manual", at: isoTime() } },
      act: { type: "switch", sourceId },
      interrupts: fault !== false && { route, effect, noticed: live?.status === "processing" },
    };
  });
}

export function disconnectPeer(routeId: string, connectionId: string): Command {
  return onRoute("disconnect_caller", routeId, (route, { live }) => {
    for (const endpoint of route.endpoints) {
      const peer = liveEndpoint(live(routeId), endpoint.id)?.connections.find(
        ({ id }) => id === connectionId,
      );
      if (!peer) continue;
      if (!linkType(endpoint.link.type).connects)
        throw new ControlError(
          "no_connection",
          "A UDP sender has no connection to close. Disable the source instead.",
        );
      const address = hostAndPort({ host: peer.address, port: peer.port });
      const effect = `disconnect ${address} from its ${endpointLabel(endpoint)}`;
      // Ending a stalled receiver's connection interrupts nothing, and is the advised fix.
      const interrupts = !peer.srt?.stalled && { route, effect, noticed: true };
      const details = { connection_id: connectionId, peer: `${address} from the ${endpointLabel(endpoint)}` };
      return { endpointId: endpoint.id, details, act: { type: "disconnect", connectionId }, interrupts };
    }
    throw new ControlError("not_found", "No such connection. It may have ended; see list_connections.");
  });
}
