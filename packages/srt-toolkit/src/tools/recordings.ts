import { type Control, endpointLabel, type ListedRecording, retentionOf } from "@patchbay/srt-control";
import { parseTime } from "@patchbay/srt-history";
import type { Tool } from "@patchbay/tool-registry";
import { HOUR, isoTime, SECOND } from "@patchbay/wording";
import { Type } from "@sinclair/typebox";
import { defineSrtTool } from "../define/define-srt-tool.ts";
import { Id, optional } from "../define/fields.ts";

const LINK_MS = HOUR;
const LIMITS = { usual: 20, most: 200 };
/** A file is written to several times a second. */
const GROWING_MS = 3 * SECOND;

/** What the copy is called. Only letters and digits of the route's name get into it. */
function copyName(routeName: string | undefined, { name }: ListedRecording): string {
  const words = routeName?.normalize().match(/[\p{L}\p{M}\p{N}]+/gu);
  return words ? `${[...words.join("-")].slice(0, 40).join("")}_${name}` : name;
}

export function recordingsTool(control: Control): Tool {
  return defineSrtTool({
    name: "list_recordings",
    toolset: "recordings",
    description:
      "The files that FILE destinations have recorded, newest first, with download links for an hour.",
    access: "read",
    input: {
      route_id: optional(Id),
      destination_id: optional(Id),
      from: optional(Type.String(), "ISO 8601 with offset."),
      to: optional(Type.String()),
      page: optional(Type.Integer({ maximum: 1_000_000 })),
      limit: optional(Type.Integer()),
    },
    async handler({ route_id: routeId, destination_id: destinationId, ...asked }, { caller }) {
      const [from, to] = [asked.from, asked.to].map((text) => (text ? parseTime(text) : undefined));
      const page = Math.max(asked.page ?? 1, 1);
      const limit = asked.limit && asked.limit > 0 ? Math.min(asked.limit, LIMITS.most) : LIMITS.usual;
      const [skip, newest] = [(page - 1) * limit, page * limit];
      const { total, files } = await control.recordings.list({
        routeId,
        destinationId,
        from,
        to,
        skip,
        newest,
      });
      const meta = { page, limit, total };
      if (files.length === 0) return { data: [], meta };

      const routes = new Map((await control.views(caller, routeId)).map(({ route }) => [route.id, route]));
      const sign = await control.links.signer();
      const expiresAt = Date.now() + LINK_MS;
      const data = files.map((file) => {
        const { routeId, destinationId, name, node, startedAt, endedAt } = file;
        const route = routes.get(routeId);
        const destination = route?.endpoints.find(({ id }) => id === destinationId);
        const keepMs = destination?.link.type === "file" && retentionOf(destination.link).keepMs;
        const grant = {
          kind: "download",
          routeId,
          destinationId,
          name,
          node,
          expiresAt,
          maker: caller?.id,
        } as const;
        return {
          route_id: routeId,
          route: route?.name ?? null,
          destination_id: destinationId,
          destination: destination ? endpointLabel(destination) : null,
          node,
          file: name,
          started_at: isoTime(startedAt),
          duration_s: Math.max(Math.round((endedAt - startedAt) / SECOND), 0),
          bytes: file.bytes,
          growing: Date.now() - endedAt < GROWING_MS && !hasSuccessor(file, files),
          delete_at: keepMs ? isoTime(endedAt + keepMs) : null,
          url: sign(grant, copyName(route?.name, file)).url,
        };
      });
      const more = `This page has ${skip + 1} to ${newest} of ${total}. For more, call again with page ${page + 1} and limit ${limit}.`;
      return {
        data,
        meta: { ...meta, links_expire_at: isoTime(expiresAt) },
        notes: newest < total ? [more] : [],
      };
    },
  });
}

const hasSuccessor = (file: ListedRecording, files: ListedRecording[]) =>
  files.some((other) => other.destinationId === file.destinationId && other.startedAt > file.startedAt);
