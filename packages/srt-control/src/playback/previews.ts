import type { Packager } from "@patchbay/hls";
import type { Engine } from "@patchbay/srt-engine";
import { ControlError } from "../model/control-error.ts";

const MOST_PREVIEWS = 8;
/** A player asks for the status more often than this. */
const IDLE_MS = 12_000;
/** Short, so that the picture comes soon. */
const SEGMENT_MS = 1000;

/** Packages what a route sends, from the first request for it until a few seconds after the last. */
export class Previews {
  readonly #engine: Pick<Engine, "tap">;
  readonly #open = new Map<string, { packager: Packager; idle: NodeJS.Timeout; end(): Promise<void> }>();

  constructor(engine: Pick<Engine, "tap">) {
    this.#engine = engine;
  }

  async watch(routeId: string): Promise<Packager> {
    const hls = await import("@patchbay/hls");
    const preview = this.#open.get(routeId) ?? this.#start(routeId, hls.Packager);
    preview.idle.refresh();
    return preview.packager;
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#open.values()].map(({ end }) => end()));
  }

  #start(routeId: string, Kind: typeof Packager) {
    if (this.#open.size >= MOST_PREVIEWS)
      throw new ControlError(
        "busy",
        `${MOST_PREVIEWS} routes are being previewed already. Close one of them.`,
      );
    const packager = new Kind({ segmentMs: SEGMENT_MS });
    const tap = this.#engine.tap(routeId);
    const end = async () => {
      if (this.#open.get(routeId) !== preview) return;
      this.#open.delete(routeId);
      clearTimeout(preview.idle);
      tap.destroy();
      await packager.close();
    };
    const preview = { packager, idle: setTimeout(end, IDLE_MS), end };
    tap.on("data", (bytes) => packager.write(bytes)).once("close", end);
    this.#open.set(routeId, preview);
    return preview;
  }
}
