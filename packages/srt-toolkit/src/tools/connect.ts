import { isDeepStrictEqual } from "node:util";
import {
  type Control,
  ControlError,
  type Endpoint,
  endpointLabel,
  found,
  hasAccess,
  maskSecrets,
  PROGRAMS,
  type RouteView,
} from "@patchbay/srt-control";
import type { History } from "@patchbay/srt-history";
import type { DisplayBlock, Tool } from "@patchbay/tool-registry";
import { Type } from "@sinclair/typebox";
import { CrewSheet, type Program, USUAL_PROGRAMS_NOTE } from "../bulk/crew-sheet.ts";
import { DENSE_BYTES } from "../bulk/fit.ts";
import { defineSrtTool, requestOf } from "../define/define-srt-tool.ts";
import { Id, Label, oneOf, optional } from "../define/fields.ts";
import { hasTag, noSuchTag } from "../define/names.ts";
import { PAGING, pageOf } from "../define/paging.ts";
import { auditedAs } from "../hydra/audit.ts";

function describe(
  endpoint: Endpoint,
  { warnings, clients, link_expires_at }: ReturnType<Control["connectInfo"]>,
): DisplayBlock[] {
  const lines = Object.entries(clients).map(([program, { url, fields = {}, shell, note }]) => {
    const title = PROGRAMS[program as keyof typeof PROGRAMS];
    const settings = Object.entries(fields).map(([name, value]) => `${name}: ${value}`);
    return [title, ...(shell ? [shell] : [url, settings.join(", ")]), note].filter(Boolean).join("\n  ");
  });
  const heading = `To ${endpoint.direction === "source" ? "send to" : "receive from"} the ${endpointLabel(endpoint)}:`;
  const notes = [...warnings, ...(link_expires_at ? [`The link expires at ${link_expires_at}.`] : [])];
  const text = [heading, ...notes.map((note) => `Note: ${note}`)].join("\n");
  const code = { type: "code", language: "text", code: lines.join("\n") } as const;
  return [{ type: "text", text }, ...(lines.length > 0 ? [code] : [])];
}

type Viewed = { view: RouteView & { reveal?: boolean }; endpoint: Endpoint };

const sourcesFirst = (view: Viewed["view"]): Viewed[] =>
  view.route.endpoints
    .toSorted((a, b) => b.direction.localeCompare(a.direction))
    .map((endpoint) => ({ view, endpoint }));

/** The kind of secret that revealing an endpoint gives away, if any. */
function secretOf({ view: { actor }, endpoint: { link } }: Viewed): string | undefined {
  if (link.type === "hls") return "link";
  if (isDeepStrictEqual(link, maskSecrets(link, { actor }))) return undefined;
  return link.type.startsWith("rtmp") ? "stream_key" : "passphrase";
}

export function connectInfoTool(control: Control, history: Pick<History, "recordAudit">): Tool {
  return defineSrtTool({
    name: "get_connect_info",
    toolset: "operations",
    description:
      "What to send the crew: the URL or fields that connect OBS, ffmpeg, vMix or Makito, VLC, GStreamer and srt-live-transmit to an endpoint. Each has its own units and escaping, so pass them on unchanged.",
    access: "read",
    input: {
      route_id: optional(Id),
      tag: optional(Label, "Instead: all its routes, in short."),
      endpoint_id: optional(Id, "A source's or destination's id. Default: all of the route's."),
      program: optional(oneOf(...(Object.keys(PROGRAMS) as Program[])), "Only this one's."),
      reveal: optional(
        Type.Boolean(),
        "Put the real passphrase, key or HLS link in the URLs. Admin only, and recorded.",
      ),
      ...PAGING,
    },
    async handler({ route_id, tag, endpoint_id, program, reveal, ...paging }, context) {
      const { actor } = requestOf(context);
      if (!route_id && !tag)
        throw new ControlError("invalid_input", "Missing required 'route_id' parameter, or 'tag'");
      if (reveal && !hasAccess(actor, "admin"))
        throw new ControlError(
          "forbidden",
          "Only an admin may reveal a passphrase, stream key or playback link.",
        );
      const views = route_id
        ? [await control.view(route_id, actor)]
        : (await control.views(actor)).filter(({ route }) => hasTag(route, tag));
      if (views.length === 0) throw noSuchTag(String(tag));
      const all = views.flatMap((view) => sourcesFirst({ ...view, reveal }));
      const wanted = endpoint_id ? [found(all.find(({ endpoint }) => endpoint.id === endpoint_id))] : all;
      const hasLinks = reveal && wanted.some(({ endpoint }) => endpoint.link.type === "hls");
      const sign = hasLinks ? await control.links.signer() : undefined;
      const infoOf = ({ view, endpoint }: Viewed) => control.connectInfo(endpoint, view, sign);

      /** One page, and a row in each of its routes' trails for each kind of secret that it gives away. */
      async function page<Shown>(render: (one: Viewed) => Shown, bytes?: number) {
        const { data, meta, told } = pageOf(wanted, render, paging, { bytes });
        const start = (meta.page - 1) * meta.limit;
        const revealed = reveal ? wanted.slice(start, start + data.length).filter(secretOf) : [];
        for (const one of new Map(
          revealed.map((one) => [one.endpoint.routeId + secretOf(one), one]),
        ).values())
          await history.recordAudit({
            actor: auditedAs(actor),
            action: `reveal_${secretOf(one)}`,
            routeId: one.endpoint.routeId,
            details: { endpoint_id: endpoint_id ?? null },
          });
        return { shown: data, told };
      }

      if (!route_id) {
        const sheet = new CrewSheet(program);
        const { shown, told } = await page((one) => sheet.row(one.view.route.name, infoOf(one)), DENSE_BYTES);
        const notes = [...told.notes, ...(program ? [] : [USUAL_PROGRAMS_NOTE])];
        return { data: { tag, endpoints: shown, remarks: sheet.remarksOf(shown) }, ...told, notes };
      }
      const { shown, told } = await page((one) => {
        const { clients, ...rest } = infoOf(one);
        const asked = Object.entries(clients).filter(([name]) => name === (program ?? name));
        const info = { ...rest, clients: Object.fromEntries(asked) };
        return { info, display: describe(one.endpoint, info) };
      });
      const data = { route_id, endpoints: shown.map(({ info }) => info) };
      return { data, ...told, display: shown.flatMap(({ display }) => display) };
    },
  });
}
