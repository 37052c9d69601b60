import { type Control, ControlError, type Endpoint, requireEndpoint } from "@patchbay/srt-control";
import type { History } from "@patchbay/srt-history";
import { bytesOf, RESULT_BYTES } from "@patchbay/srt-history";
import type { Tool, ToolContext } from "@patchbay/tool-registry";
import { defineSrtTool, requestOf } from "../define/define-srt-tool.ts";
import { Id, nullable, record, undescribed } from "../define/fields.ts";
import { asIs, pageOf } from "../define/paging.ts";
import { type RawRecord, tidy, tidyEach } from "../define/raw-input.ts";
import { auditedAs, withoutSecrets } from "../hydra/audit.ts";
import { flatOf } from "../hydra/endpoint.ts";
import { tidyEndpoint, valueMistakes } from "../hydra/endpoint-input.ts";
import { applyPatch } from "../hydra/endpoint-patch.ts";
import { ENDPOINT_INPUTS, schemasFor } from "../hydra/endpoint-schema.ts";
import { prepareRecord } from "../hydra/envelope.ts";

const Unsaved = undescribed(
  record({ ...ENDPOINT_INPUTS.source.properties, id: nullable(Id) }),
  "A source's fields, as for create_source. A route with sources works too: its active or first one is probed.",
);

/** Takes the source out of a route, for a caller that sends a whole one. */
function sourceIn(route: RawRecord): RawRecord {
  const sources: RawRecord[] = [];
  const collect = (source: RawRecord) => {
    if (Object.keys(source).length > 0) sources.push(source);
    return source;
  };
  tidy(route.source, collect);
  tidyEach(route.sources, collect);
  const active = sources.find(({ id }) => id !== undefined && id === route.active_source_id);
  const source = active ?? sources.find(({ enabled }) => enabled !== false) ?? sources[0] ?? route;

  const fields = tidyEndpoint(source, { direction: "source" });
  const schema = typeof fields.schema === "string" ? fields.schema.trim() : "";
  const isKnown =
    schemasFor("source").includes(schema.toUpperCase()) || valueMistakes("source", { schema }).length > 0;
  if (!fields.url && !isKnown) throw new ControlError("invalid_source", "invalid_source");
  const lacksPort = schema.toUpperCase() !== "RTMP" && !fields.url && !fields.port && !fields.localport;
  if (lacksPort && valueMistakes("source", fields).length === 0) {
    throw new ControlError("invalid_source", `${schema.toUpperCase()} source is missing a valid port`);
  }
  // The id leads to the stored secrets of a source that was read with them redacted.
  return { ...fields, id: source.id || null };
}

function probeResult({ url, report }: Awaited<ReturnType<Control["probeLink"]>>) {
  if (2 * bytesOf(report) < RESULT_BYTES) return { data: { probe_uri: url, ...report, raw: report } };
  const streams = pageOf(report.streams, asIs).data;
  const note = `raw, which repeats the rest, is left out, and ${streams.length} of ${report.streams.length} streams are shown. get_route_health lists them all.`;
  const programs = report.programs.map(({ streams: _, ...program }) => program);
  return { data: { probe_uri: url, ...report, streams, programs, raw: {} }, notes: [note] };
}

/** The two tools that run ffprobe on a source. */
export function probeTools(control: Control, history: Pick<History, "recordAudit" | "recordProbeFailure">) {
  /** A probe changes nothing, but it opens a socket, so it is recorded whether or not it finds a stream. */
  async function recorded(
    probe: ReturnType<Control["probeLink"]>,
    context: ToolContext,
    { action, source, details }: { action: string; source?: Endpoint; details: object },
  ) {
    const entry = { actor: auditedAs(requestOf(context).actor), action, routeId: source?.routeId };
    const outcome = await probe.catch(async (error) => {
      if (!(error instanceof ControlError && error.code === "probe_failed")) throw error;
      if (source)
        history.recordProbeFailure({ routeId: source.routeId, sourceId: source.id, message: error.message });
      await history.recordAudit({ ...entry, details: { ...details, failed: error.message } });
      throw error;
    });
    await history.recordAudit({ ...entry, details });
    return probeResult(outcome);
  }

  const testRouteSource: Tool = defineSrtTool({
    name: "test_route_source",
    toolset: "routes",
    description:
      "Probe a source that is not saved: opens it for up to 3.5 s and returns ffprobe's streams, or why none came.",
    access: "admin",
    effects: { idempotent: true, network: true },
    input: { route: Unsaved },
    prepare: prepareRecord("route", Unsaved, {
      tidy: sourceIn,
      mistakesIn: (raw) => valueMistakes("source", raw),
    }),
    async handler({ route: { id, ...patch } }, context) {
      const endpoints = (await control.views()).flatMap(({ route }) => route.endpoints);
      const stored = endpoints.find((endpoint) => endpoint.id === id && endpoint.direction === "source");
      const { settings, notes } = applyPatch("source", { patch, stored });
      const details = { route: withoutSecrets(flatOf(settings)) };
      const result = await recorded(control.probeLink(settings.link, stored?.id), context, {
        action: "test_route_source",
        details,
      });
      return { ...result, notes: [...notes, ...(result.notes ?? [])] };
    },
  });

  const testSource: Tool = defineSrtTool({
    name: "test_source",
    toolset: "sources",
    description:
      "Probe a saved source for up to 3.5 s: returns ffprobe's streams, or why none came. Safe while on air.",
    access: "operate",
    effects: { idempotent: true, network: true },
    input: { route_id: Id, source_id: Id },
    async handler({ route_id, source_id }, context) {
      const source = requireEndpoint((await control.view(route_id)).route, "source", source_id);
      return recorded(control.probeSource(source), context, {
        action: "test_source",
        source,
        details: { source_id },
      });
    },
  });

  return [testRouteSource, testSource];
}
