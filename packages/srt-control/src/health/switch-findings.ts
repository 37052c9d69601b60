import type { RouteSnapshot, SourceSnapshot, SplicePlan } from "@patchbay/srt-engine";
import type { Finding } from "../model/finding.ts";
import type { Endpoint } from "../model/route.ts";
import type { RouteView } from "../model/view.ts";

type Change = Extract<SplicePlan, { method: "new_tables" }>["changes"][number];

const OBSTACLES: Record<Extract<SplicePlan, { method: "cut" }>["reason"], string> = {
  multiplex: "One of the two carries several programs.",
  scrambled: "One of the two is scrambled.",
  not_transport_stream: "It is no transport stream.",
  no_tables: "It has sent no PAT and PMT yet.",
};

function describeChange({ change, pid, from, to }: Change): string {
  if (change === "codec") return `PID ${pid} changes from ${from} to ${to}`;
  if (change === "described") return `${to} on PID ${pid} gets another language or description`;
  return `${to ?? from} on PID ${pid} is ${change}`;
}

const tracksOf = ({ stream }: SourceSnapshot): string | undefined =>
  stream?.programs
    .map(({ number, pmtPid, streams }) => [
      number,
      pmtPid,
      streams.map(({ pid, codec }) => `${pid} ${codec}`),
    ])
    .join(";");

/** What takers would get if this standby went on air: undefined while that cannot be told. */
export function switchMethod({ id, direction }: Endpoint, { route, live }: RouteView) {
  if (direction !== "source") return undefined;
  const source = live?.sources.find((one) => one.id === id);
  if (!source || id === live?.activeSourceId || source.verdict === "silent") return undefined;
  return route.splice === "off" ? "untouched" : source.switchPlan?.method;
}

/** Says beforehand where a switch to a standby would not be a plain splice. */
export function switchFindings(endpoint: Endpoint, view: RouteView): Finding[] {
  const method = switchMethod(endpoint, view);
  if (!method) return [];
  const [standby, active] = [endpoint.id, view.live?.activeSourceId].map((id) =>
    view.live?.sources.find((one) => one.id === id),
  );
  if (!standby || !active || standby.verdict === "no_media") return [];
  const plan = standby.switchPlan;
  const isAlike = tracksOf(standby) === tracksOf(active);
  if (plan?.method === "new_tables") {
    return [
      {
        code: "switch_changes_tracks",
        severity: plan.changes.some(({ change }) => change === "codec") ? "warning" : "info",
        summary: "A switch to it would give receivers a new PMT, which not every decoder follows.",
        evidence: `${plan.changes.slice(0, 8).map(describeChange).join("; ") || "The PCR comes or goes"}.`,
        fix: "Give both encoders the same codecs and tracks. Their PIDs may differ.",
      },
    ];
  }
  if (plan?.method === "cut") {
    return [
      {
        code: "switch_cuts",
        // Sources with the same tables are usually copies of one stream, which need no splice.
        severity: isAlike ? "info" : "warning",
        summary:
          "Unless it is a copy of the same stream, a switch to it would be a cut, and receivers would have to lock again.",
        evidence: OBSTACLES[plan.reason],
        fix: plan.reason === "multiplex" ? "Set program_number on the source that has several." : null,
      },
    ];
  }
  if (plan?.hasOpenGops) {
    return [
      {
        code: "switch_open_gop",
        severity: "info",
        summary: "After a switch to it, a decoder may skip or misorder frames for up to a keyframe interval.",
        evidence: "Its H.264 has open GOPs, so no IDR frame resets the decoder.",
        fix: "Set its encoder to closed GOPs.",
      },
    ];
  }
  if (method !== "untouched" || isAlike || !tracksOf(active)) return [];
  return [
    {
      code: "switch_untouched",
      severity: "warning",
      summary:
        "A switch to it would change the program, PIDs or codecs under the receivers, and many would lose the picture.",
      evidence: "Its tables differ from those on air, and the route's splice is off.",
      fix: "Set splice to auto (update_route).",
    },
  ];
}

/** `problem` is why the slate could not be made. */
export function slateFindings(live: RouteSnapshot | undefined, problem: string | undefined): Finding[] {
  const findings: (Finding | false)[] = [
    live?.slate?.onAir === true && {
      code: "slate_on_air",
      severity: "warning",
      summary: "The slate is on air, which counts as an outage.",
      evidence: "No source has audio or video that advances. It ends at the first keyframe of one that has.",
      fix: null,
    },
    problem !== undefined && {
      code: "slate_failed",
      severity: "warning",
      summary: live?.slate
        ? "The slate could not be renewed, so the earlier one stays."
        : "The slate could not be made, so an outage would send nothing.",
      evidence: `${problem}. It is tried again every 10 s.`,
      fix: "Check ffmpeg with patchbay-srt doctor.",
    },
  ];
  return findings.filter((finding) => finding !== false);
}
