import { randomUUID } from "node:crypto";
import type { EndpointSnapshot, Engine, Probe, SourceSpec } from "@patchbay/srt-engine";
import { RTP_AT_UDP } from "../health/content-findings.ts";
import { linkType } from "../kinds/kinds.ts";
import { ControlError } from "../model/control-error.ts";
import type { Link } from "../model/link.ts";
import { liveEndpoint } from "../model/view.ts";
import type { Network } from "../network/network.ts";
import { claimsClash } from "../plan/claims.ts";
import { isOpen, type Plan } from "../plan/plan.ts";
import { type Attempt, isHopeless, whyNoStreams } from "./diagnosis.ts";
import { FROM_STDIN, readStream } from "./ffmpeg.ts";
import { type FfprobeProgram, selectablePrograms } from "./programs.ts";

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
  "-show_programs",
];

export interface FfprobeReport {
  streams: object[];
  format: object;
  programs: ReturnType<typeof selectablePrograms>;
}

type Opened = Pick<Probe, "tap" | "onChange"> & { snapshot(): EndpointSnapshot | undefined };

const probeFailure = (message: string) => new ControlError("probe_failed", message);

/** Finds out with ffprobe what a source carries. One that is already open is copied, never dialled again. */
export class Prober {
  readonly #engine: Engine;
  readonly #plan: () => Plan;
  readonly #underWay = new Map<string, Promise<FfprobeReport>>();

  constructor(engine: Engine, plan: () => Plan) {
    this.#engine = engine;
    this.#plan = plan;
  }

  /** Calls for one link share a probe, since its port can be opened only once. */
  async probe(link: Link, sourceId: string = randomUUID()) {
    const { network } = this.#plan();
    const type = linkType(link.type);
    const key = JSON.stringify(type.resolve(link, "", network).spec);
    if (!this.#underWay.has(key)) {
      if (this.#underWay.size >= MAX_PROBES)
        throw new ControlError(
          "busy",
          `${MAX_PROBES} probes are already running. Try again in a few seconds.`,
        );
      this.#underWay.set(
        key,
        this.#open(link, sourceId, network).finally(() => this.#underWay.delete(key)),
      );
    }
    return { url: type.url(link, network), report: (await this.#underWay.get(key)) as FfprobeReport };
  }

  async stop(): Promise<void> {
    await Promise.allSettled(this.#underWay.values());
  }

  async #open(link: Link, sourceId: string, network: Network): Promise<FfprobeReport> {
    const engine = this.#engine;
    const deadline = AbortSignal.timeout(LISTEN_MS);
    const { resolve, forProbe, connects } = linkType(link.type);
    const source = resolve(link, sourceId, network);
    const running = [...this.#plan().placed.values()].filter(isOpen);
    const same = running.find(
      ({ endpoint, spec }) =>
        endpoint.direction === "source" &&
        JSON.stringify({ ...spec, id: sourceId }) === JSON.stringify(source.spec),
    );
    if (same) {
      const { routeId, id } = same.endpoint;
      const onAir: Opened = {
        snapshot: () => liveEndpoint(engine.snapshot(routeId), id),
        onChange: (listener) => engine.subscribe(listener),
        tap: () => engine.tap(routeId, id),
      };
      return read(onAir, { source, connects }, deadline);
    }
    if (running.some((other) => claimsClash(other, source)))
      throw probeFailure(
        `Port ${source.claim?.port} is in use by a running route. Probe its source with test_source.`,
      );
    const probe = await engine.probe(resolve(forProbe?.(link) ?? link, sourceId, network).spec as SourceSpec);
    return read(probe, { source, connects }, deadline).finally(() => probe.close());
  }
}

async function read(
  opened: Opened,
  attempt: Pick<Attempt, "source" | "connects">,
  deadline: AbortSignal,
): Promise<FfprobeReport> {
  if (deadline.aborted) throw probeFailure("The engine did not answer in time. Try again.");
  const startedAt = Date.now();
  const enough = new AbortController();
  let live: EndpointSnapshot | undefined;
  let wasDropped = false;
  const look = () => {
    live = opened.snapshot();
    wasDropped ||= live?.problem?.code === "connection_lost";
    if (!live || isHopeless(live)) enough.abort();
  };
  look();
  const unsubscribe = opened.onChange(look);
  deadline.addEventListener("abort", () => enough.abort());
  const { output, bytes } = await readStream({
    program: "ffprobe",
    args: [...FFPROBE_ARGS, "-of", "json", ...FROM_STDIN],
    stream: opened.tap(),
    until: enough.signal,
  }).finally(unsubscribe);

  // ffprobe would read past the headers, and pass a source whose output is damaged.
  if (live && "carriesRtp" in live && live.carriesRtp)
    throw probeFailure(`${RTP_AT_UDP.summary} ${RTP_AT_UDP.fix}`);
  if (bytes > 0 && output.length === 0) throw probeFailure("ffprobe timed out after 3500ms");
  const report: Partial<Omit<FfprobeReport, "programs">> & { programs?: FfprobeProgram[] } =
    bytes > 0 ? JSON.parse(output.toString()) : {};
  if (report.streams?.length && report.format)
    return { streams: report.streams, format: report.format, programs: selectablePrograms(report.programs) };
  throw probeFailure(whyNoStreams({ ...attempt, live, bytes, startedAt, wasDropped }));
}
