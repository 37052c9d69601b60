import type { Engine } from "@patchbay/srt-engine";
import { isoTime } from "@patchbay/wording";
import { onRoute } from "../commands/command.ts";
import type { Request, Run } from "../commands/run.ts";
import { ControlError } from "../model/control-error.ts";
import type { Link } from "../model/link.ts";
import { type Endpoint, endpointLabel, requireEndpoint } from "../model/route.ts";
import { endpointState, type RouteView } from "../model/view.ts";
import type { Plan } from "../plan/plan.ts";
import type { Observation } from "../store/observed.ts";
import { Prober } from "./prober.ts";
import { formatOfAnalysis } from "./stream-format.ts";
import { TestSignals } from "./test-signals.ts";
import { Thumbnails } from "./thumbnails.ts";

interface MediaOptions {
  engine: Engine;
  plan(): Plan;
  run: Run;
  observe(observation: Observation): Promise<void>;
}

function requireRunning({ live }: RouteView) {
  if (!live) throw new ControlError("stopped", "The route is stopped. Start it with start_route.");
  return live;
}

/** What takes ffmpeg: probes, pictures and test signals. */
export function startMedia({ engine, plan, run, observe }: MediaOptions) {
  const [prober, thumbnails, signals] = [
    new Prober(engine, plan),
    new Thumbnails(engine),
    new TestSignals(engine),
  ];
  return {
    /** Opens a source that is not saved. It gives way to a route that has the source of that id. */
    probeLink: (link: Link, sourceId?: string) => prober.probe(link, sourceId),

    /** Probes a saved source, and notes when. */
    async probeSource({ id, link }: Endpoint) {
      const note = (state: Observation["state"]) =>
        observe({ sourceId: id, state: { last_probe_at: isoTime(), ...state } });
      const probe = await prober.probe(link, id).catch(async (error) => {
        if (error instanceof ControlError && error.code === "probe_failed")
          await note({ last_failure_at: isoTime() });
        throw error;
      });
      await note({});
      return probe;
    },

    /** A picture of a source, by default the active one. */
    async thumbnail(view: RouteView, sourceId?: string) {
      const live = requireRunning(view);
      const source = requireEndpoint(view.route, "source", sourceId ?? live.activeSourceId ?? "");
      if (endpointState(source, live) !== "flowing") {
        const message = `No picture: the ${endpointLabel(source)} is delivering nothing. get_route_health says why.`;
        throw new ControlError("no_picture", message);
      }
      return { source, ...(await thumbnails.take(view.route.id, source.id)) };
    },

    async startTestSignal(view: RouteView, seconds: number, request: Request): Promise<void> {
      const [{ route }, live] = [view, requireRunning(view)];
      const playing = live.sources.find(({ verdict }) => verdict !== "silent" && verdict !== "no_media");
      const real = route.endpoints.find(({ id }) => id === playing?.id);
      if (real)
        throw new ControlError(
          "on_air",
          `The ${endpointLabel(real)} is delivering, so a test signal is refused.`,
        );
      const last = live.sources.find(({ id }) => id === live.activeSourceId);
      // Started first, since ffmpeg may fail: only a signal that went out is recorded.
      await signals.start(route.id, seconds, formatOfAnalysis(last?.stream));
      await run(
        onRoute("start_test_signal", route.id, () => ({ details: { duration_s: seconds } })),
        request,
      ).catch(async (error) => {
        await signals.end(route.id);
        throw error;
      });
    },

    /** Tells whether one was running. */
    async stopTestSignal(routeId: string, request: Request): Promise<boolean> {
      await run(
        onRoute("stop_test_signal", routeId, () => ({})),
        request,
      );
      return signals.end(routeId);
    },

    stop: () => Promise.all([prober.stop(), signals.stop(), thumbnails.stop()]),
  };
}
