import { isDeepStrictEqual } from "node:util";
import type { EndpointSnapshot, Engine, SourceSpec } from "@patchbay/srt-engine";
import { ToolError } from "@patchbay/tool-registry";
import { liveEndpoint } from "../endpoints/record.ts";
import { FROM_STDIN, readStream } from "../media/ffmpeg.ts";
import type { Runner } from "../runtime/runner.ts";
import { bindOf, bindsClash } from "../topology/binds.ts";
import { isHopeless, whyNoStreams } from "./diagnosis.ts";
import type { Trials } from "./trials.ts";

const MAX_PROBES = 4;
/** Leaves ffprobe time to report within the 3.5 s that HydraSRT's clients allow. */
const LISTEN_MS = 3200;
/** Long enough to span a keyframe, without which a picture has no size. */
const ANALYSE_MICROSECONDS = "2500000";
const FFPROBE_ARGS = [
  "-analyzeduration",
  ANALYSE_MICROSECONDS,
  "-probesize",
  "50M",
  "-show_streams",
  "-show_format",
];

interface FfprobeReport {
  streams: object[];
  format: object;
}

const probeFailure = (message: string) => new ToolError(message, { code: "probe_failed" });

/** Finds out with ffprobe what a source carries. One that is already open is copied, never dialled again. */
export class Prober {
  readonly #engine: Engine;
  readonly #runner: Runner;
  readonly #trials: Trials;
  readonly #underWay = new Map<string, Promise<FfprobeReport>>();

  constructor({ engine, runner, trials }: { engine: Engine; runner: Runner; trials: Trials }) {
    this.#engine = engine;
    this.#runner = runner;
    this.#trials = trials;
  }

  /** Calls for one source share a probe, since its port can be opened only once. */
  probe(source: SourceSpec): Promise<FfprobeReport> {
    const key = JSON.stringify({ ...source, id: null });
    const shared = this.#underWay.get(key);
    if (shared) return shared;
    if (this.#underWay.size >= MAX_PROBES) {
      throw new ToolError(`${MAX_PROBES} probes are already running. Try again in a few seconds.`, {
        code: "busy",
      });
    }
    const probe = this.#open(source, AbortSignal.timeout(LISTEN_MS)).finally(() =>
      this.#underWay.delete(key),
    );
    this.#underWay.set(key, probe);
    return probe;
  }

  async stop(): Promise<void> {
    await Promise.allSettled(this.#underWay.values());
  }

  async #open(source: SourceSpec, deadline: AbortSignal): Promise<FfprobeReport> {
    const routes = this.#runner.runningSpecs();
    for (const route of routes) {
      const open = route.sources.find((candidate) =>
        isDeepStrictEqual(candidate, { ...source, id: candidate.id }),
      );
      if (open) return this.#read(route.id, open, deadline);
    }
    if (
      routes.some((route) =>
        [...route.sources, ...route.destinations].some((spec) => bindsClash(spec, source)),
      )
    ) {
      throw probeFailure(
        `Port ${bindOf(source)?.port} is in use by a running route. Probe its source with test_source.`,
      );
    }
    // The media is held back for the latency, and a probe cannot wait that long.
    const trial = source.protocol === "srt" ? { ...source, latencyMs: undefined } : source;
    return this.#trials.withOpen(trial, (routeId) => this.#read(routeId, source, deadline));
  }

  async #read(routeId: string, source: SourceSpec, deadline: AbortSignal): Promise<FfprobeReport> {
    const startedAt = Date.now();
    const enough = new AbortController();
    let live: EndpointSnapshot | undefined;
    let wasDropped = false;
    const look = () => {
      live = liveEndpoint(this.#engine.snapshot(routeId), source.id);
      wasDropped ||= live?.problem?.code === "connection_lost";
      if (!live || isHopeless(live)) enough.abort();
    };
    look();
    const unsubscribe = this.#engine.subscribe(look);
    deadline.addEventListener("abort", () => enough.abort());
    const { output, bytes } = await readStream({
      program: "ffprobe",
      args: [...FFPROBE_ARGS, "-of", "json", ...FROM_STDIN],
      stream: this.#engine.tap(routeId, source.id),
      until: enough.signal,
    }).finally(unsubscribe);

    if (bytes > 0 && output.length === 0) throw probeFailure("ffprobe timed out after 3500ms");
    const report: Partial<FfprobeReport> = bytes > 0 ? JSON.parse(output.toString()) : {};
    if (report.streams?.length && report.format) return { streams: report.streams, format: report.format };
    throw probeFailure(whyNoStreams({ source, live, bytes, startedAt, wasDropped }));
  }
}
