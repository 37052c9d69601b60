import {
  type Control,
  commands,
  connectionRecords,
  endpointLabel,
  type RouteView,
  refusalRecords,
} from "@patchbay/srt-control";
import { hostAndPort } from "@patchbay/srt-engine/model";
import { RESULT_BYTES } from "@patchbay/srt-history";
import type { Tool } from "@patchbay/tool-registry";
import { duration } from "@patchbay/wording";
import { defineSrtTool, requestOf } from "../define/define-srt-tool.ts";
import { Id, optional } from "../define/fields.ts";
import { asIs, PAGING, pageOf } from "../define/paging.ts";
import { pendingNotes } from "../define/pending.ts";

const MOST_LISTED = 20;

function peersOf(views: RouteView[]) {
  const places = views.flatMap((view) =>
    view.route.endpoints.map((endpoint) => {
      const place = {
        route_id: view.route.id,
        route_name: view.route.name,
        endpoint: endpointLabel(endpoint),
      };
      return {
        connections: connectionRecords(endpoint, view).map((connection) => ({ ...place, ...connection })),
        refusals: refusalRecords(endpoint, view).map((refusal) => ({ ...place, ...refusal })),
      };
    }),
  );
  return {
    connections: places.flatMap(({ connections }) => connections),
    refusals: places.flatMap(({ refusals }) => refusals).sort((a, b) => b.at.localeCompare(a.at)),
  };
}

type Peers = ReturnType<typeof peersOf>;

function describe({ connections, refusals }: Peers, all: Peers): string {
  const where = ({ address, port, endpoint, route_name }: Peers["connections" | "refusals"][number]) =>
    `${hostAndPort({ host: address, port })} at the ${endpoint} of ${JSON.stringify(route_name)}`;
  const connected = connections.slice(0, MOST_LISTED).map((peer) => {
    const link = peer.stats
      ? `, round trip ${peer.stats.rtt_ms} ms, ${peer.stats.dropped_packets} dropped`
      : "";
    return `- ${where(peer)}, for ${duration(peer.uptime_s * 1000)}${link} (connection_id ${peer.connection_id})`;
  });
  const refused = refusals
    .slice(0, MOST_LISTED)
    .map((peer) => `- ${where(peer)}, ${peer.at}: ${peer.explanation}`);
  return [
    `${all.connections.length} connected.`,
    ...connected,
    `${all.refusals.length} refused lately.`,
    ...refused,
  ].join("\n");
}

export function connectionTools(control: Control): Tool[] {
  return [
    defineSrtTool({
      name: "list_connections",
      toolset: "operations",
      description:
        "Who is connected, with address, stream id, uptime and link figures, and who was refused lately and why.",
      access: "read",
      input: { route_id: optional(Id, "Default: every route."), ...PAGING },
      async handler({ route_id, ...paging }, { caller }) {
        const all = peersOf(route_id ? [await control.view(route_id, caller)] : await control.views(caller));
        // One list to page through, the connections first.
        const { data: shown, told } = pageOf([...all.connections, ...all.refusals], asIs<object>, paging, {
          bytes: RESULT_BYTES - 5000,
        });
        const isShown = (peer: object) => shown.includes(peer);
        const data = { connections: all.connections.filter(isShown), refusals: all.refusals.filter(isShown) };
        return { data, ...told, display: [{ type: "text", text: describe(data, all) }] };
      },
    }),
    defineSrtTool({
      name: "disconnect_caller",
      toolset: "operations",
      description:
        "Close an SRT or RTMP connection from list_connections. The peer may redial; SRT's denied_list bars it.",
      access: "operate",
      effects: { destructive: true, idempotent: true, network: true },
      input: { route_id: Id, connection_id: Id },
      async handler({ route_id, connection_id }, context) {
        const applied = await control.run(
          commands.disconnectPeer(route_id, connection_id),
          requestOf(context),
        );
        const text = `Disconnected ${applied.details?.peer}.`;
        const data = { disconnected: true, route_id, connection_id };
        return { data, notes: pendingNotes(applied), display: [{ type: "text", text }] };
      },
    }),
  ];
}
