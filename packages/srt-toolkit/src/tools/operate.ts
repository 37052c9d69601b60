import { type Applied, type Control, ControlError, commands, scheduleStatus } from "@patchbay/srt-control";
import type { Tool } from "@patchbay/tool-registry";
import { defineSrtTool, requestOf } from "../define/define-srt-tool.ts";
import { Id } from "../define/fields.ts";
import { pendingNotes } from "../define/pending.ts";
import { routeResult, viewAfter } from "./routes.ts";

/** Whoever starts or stops a route by hand should know when its schedule takes over again. */
function scheduleNotes(control: Control, applied: Applied): string[] {
  const status = scheduleStatus(viewAfter(control, applied));
  return status ? [`The route has a schedule. ${status.text}`] : [];
}

/** The tools that put routes on and off air. */
export function operatingTools(control: Control): Tool[] {
  return [
    defineSrtTool({
      name: "start_route",
      toolset: "routes",
      description:
        "Open a route's endpoints. It does not wait for media: get_route says processing once that flows. It stays started over a gateway restart.",
      access: "operate",
      effects: { idempotent: true, network: true },
      input: { route_id: Id },
      async handler({ route_id }, context) {
        const applied = await control.run(commands.startRoute(route_id), requestOf(context));
        const { before, pending } = applied;
        // A backup's busy port is no reason to keep the primary off air, so this failure leaves the route started.
        if (pending.length > 0)
          throw new ControlError(
            "bind_failed",
            `${pending.join(" ")} The route is started and keeps trying until stop_route.`,
          );
        const route = before.routes.get(route_id);
        return {
          data: {
            status: (route?.wanted.running && control.viewOf(route).live?.status) || "starting",
            route_id,
          },
          notes: scheduleNotes(control, applied),
        };
      },
    }),
    defineSrtTool({
      name: "stop_route",
      toolset: "routes",
      description: "Take a route off air and close all its connections.",
      access: "operate",
      effects: { destructive: true, idempotent: true, network: true },
      input: { route_id: Id },
      async handler({ route_id }, context) {
        const applied = await control.run(commands.stopRoute(route_id), requestOf(context));
        return {
          data: { status: "stopped", route_id },
          notes: [...pendingNotes(applied), ...scheduleNotes(control, applied)],
        };
      },
    }),
    defineSrtTool({
      name: "restart_route",
      toolset: "routes",
      description:
        "Drop all of a route's connections and open it again. Viewers notice; edits never need this.",
      access: "operate",
      effects: { destructive: true, network: true },
      input: { route_id: Id },
      async handler({ route_id }, context) {
        const applied = await control.run(commands.restartRoute(route_id), requestOf(context));
        return {
          data: { status: "restarted", route_id },
          notes: [...pendingNotes(applied), ...scheduleNotes(control, applied)],
        };
      },
    }),
    defineSrtTool({
      name: "switch_route_source",
      toolset: "routes",
      description:
        "Put another source on air; outputs stay connected. On a stopped route it stores the choice.",
      access: "operate",
      effects: { destructive: true, idempotent: true, network: true },
      input: { route_id: Id, source_id: Id },
      async handler({ route_id, source_id }, context) {
        const applied = await control.run(commands.switchSource(route_id, source_id), requestOf(context));
        return routeResult(viewAfter(control, applied), pendingNotes(applied));
      },
    }),
  ];
}
