import {
  type Control,
  type RouteHealth,
  type RouteSummary,
  unknownCallerRecords,
} from "@patchbay/srt-control";
import { bytesOf, RESULT_BYTES } from "@patchbay/srt-history";
import type { Caller, Tool } from "@patchbay/tool-registry";
import { bitrate } from "@patchbay/wording";
import { defineSrtTool } from "../define/define-srt-tool.ts";
import { Id, Label, optional } from "../define/fields.ts";
import { hasTag } from "../define/names.ts";
import { asIs, PAGING, type Paging, pageOf } from "../define/paging.ts";

const MOST_UNKNOWN_CALLERS = 10;
const MOST_LISTED = 20;
/** However a result is thinned, it has this many of a route's worst findings. */
const WORST_KEPT = 10;
/** The text repeats a part of the data. */
const DATA_BYTES = RESULT_BYTES - 6000;
const WORST_FIRST = ["down", "degraded", "ok", "stopped"] as const;

/** Something that is wrong with the gateway as a whole. */
export interface Condition {
  code: string;
  severity: "error" | "warning";
  message: string;
  fix: string;
}

export interface FleetHealth {
  counts: Record<(typeof WORST_FIRST)[number], number>;
  conditions: Condition[];
  unknown_callers: ReturnType<typeof unknownCallerRecords>;
  routes: (RouteSummary & { findings_total?: number })[];
}

export interface HealthParts {
  control: Control;
  conditions(): Condition[];
}

export async function fleetHealth(
  { control, conditions }: HealthParts,
  caller: Caller | undefined,
  { tag, ...paging }: Paging & { tag?: string } = {},
) {
  const views = (await control.views(caller)).filter((view) => hasTag(view.route, tag));
  const strangers = unknownCallerRecords(views);
  const unknown_callers = strangers.slice(0, MOST_UNKNOWN_CALLERS);
  const summaries = views.map(control.summary).map(({ findings, ...summary }) => ({
    ...summary,
    findings: findings.slice(0, WORST_KEPT),
    ...(findings.length > WORST_KEPT && { findings_total: findings.length }),
  }));
  const withHealth = (health: string) => summaries.filter((summary) => summary.health === health);
  const counts = Object.fromEntries(
    WORST_FIRST.map((health) => [health, withHealth(health).length]),
  ) as FleetHealth["counts"];
  const { data: routes, told } = pageOf(WORST_FIRST.flatMap(withHealth), asIs, paging, {
    bytes: DATA_BYTES - bytesOf(unknown_callers),
  });
  const thinned = routes.some((route) => route.findings_total)
    ? ["A route with findings_total has more in get_route_health."]
    : [];
  if (strangers.length > unknown_callers.length)
    thinned.push(`unknown_callers has the newest ${unknown_callers.length} of at least ${strangers.length}.`);
  const data: FleetHealth = { counts, conditions: conditions(), unknown_callers, routes };
  return {
    data,
    ...told,
    notes: [...told.notes, ...thinned, ...(tag && views.length === 0 ? ["No route has this tag."] : [])],
  };
}

/** A page of destinations comes with its findings. The route's, its sources' and the worst are on every page. */
export function pagedHealth({ destinations: all, findings, ...health }: RouteHealth, paging: Paging = {}) {
  const parts = new Map<string | null, unknown[]>(all.map((one) => [one.id, [one]]));
  const always = findings.filter(
    (one, index) => !parts.get(one.endpoint_id)?.push(one) || index < WORST_KEPT,
  );
  const { data: shown, told } = pageOf([...parts.values()], asIs, paging, {
    bytes: DATA_BYTES - bytesOf([health, always]),
  });
  const kept = new Set([...always, ...shown.flat()]);
  const data: RouteHealth = {
    ...health,
    findings: findings.filter((one) => kept.has(one)),
    destinations: all.filter((one) => kept.has(one)),
  };
  return { data, ...told };
}

function headline({ name, health, active_source, bitrate_bps, test_signal, findings }: RouteSummary): string {
  const route = `Route ${JSON.stringify(name)}`;
  if (health === "stopped") return `${route} is stopped.`;
  if (findings[0]?.code === "node_unreachable") return `${route} cannot be seen.`;
  if (test_signal) return `${route} is sending a test signal.`;
  if (health === "down") return `${route} is down: no media is flowing.`;
  const verdict = health === "ok" ? "is OK" : "is degraded";
  return `${route} ${verdict}, on air from its ${active_source} at ${bitrate(bitrate_bps)}.`;
}

function findingLine({ severity, endpoint, summary }: RouteSummary["findings"][number]): string {
  return `${severity.toUpperCase()}${endpoint ? `, ${endpoint}` : ""}: ${summary}`;
}

function describeRoute(health: RouteHealth): string {
  const programs =
    health.sources.find(({ active, state }) => active && state === "flowing")?.stream?.programs ?? [];
  const carried = programs.map(({ number, streams }) => {
    const parts = streams.map(
      ({ codec, pid, bitrate_bps }) => `${codec} on PID ${pid} (${bitrate(bitrate_bps)})`,
    );
    return `Program ${number}: ${parts.join(", ")}.`;
  });
  const findings = health.findings
    .slice(0, MOST_LISTED)
    .map(
      (finding) =>
        `- ${findingLine(finding)} ${finding.evidence}${finding.fix ? ` Fix: ${finding.fix}` : ""}`,
    );
  const unlisted = health.findings.length - findings.length;
  if (unlisted > 0) findings.push(`- And ${unlisted} more, none of them worse.`);
  return [headline(health), ...carried, ...findings].join("\n");
}

function describeFleet({ counts, conditions, unknown_callers, routes }: FleetHealth): string {
  const troubled = routes.filter(({ health }) => health === "down" || health === "degraded");
  const lines = troubled.slice(0, MOST_LISTED).map((route) => {
    const [worst] = route.findings;
    return `- ${headline(route)}${worst ? ` ${findingLine(worst)}` : ""} (route_id ${route.route_id})`;
  });
  const unlisted = counts.down + counts.degraded - lines.length;
  if (unlisted > 0) lines.push(`- And ${unlisted} more.`);
  const ofGateway = conditions.map(
    ({ severity, message, fix }) => `${severity.toUpperCase()}: ${message} Fix: ${fix}`,
  );
  const refused = unknown_callers.map(({ address, listener_port, meant_for_route_id: meant }) => {
    const why = meant ? `is that of a listener that is not open (route_id ${meant})` : "is unknown";
    return `A caller from ${address} was refused on port ${listener_port}: its stream id ${why}.`;
  });
  const totals = Object.entries(counts).map(([health, count]) => `${count} ${health}`);
  return [...ofGateway, `Routes: ${totals.join(", ")}.`, ...lines, ...refused].join("\n");
}

export function healthTools(parts: HealthParts): Tool[] {
  const { control } = parts;
  return [
    defineSrtTool({
      name: "get_route_health",
      toolset: "operations",
      description:
        "Is a route OK, and if not, why? Gives each endpoint's live state and link figures, each source's programs and TR 101 290 errors, and findings with their evidence and fix. Start here when something is wrong.",
      access: "read",
      input: { route_id: Id, ...PAGING },
      async handler({ route_id, ...paging }, { caller }) {
        const result = pagedHealth(control.health(await control.view(route_id, caller)), paging);
        return { ...result, display: [{ type: "text", text: describeRoute(result.data) }] };
      },
    }),
    defineSrtTool({
      name: "get_fleet_health",
      toolset: "operations",
      description:
        "Every route's verdict (down, degraded, ok or stopped), bitrate and findings, worst first.",
      access: "read",
      input: { tag: optional(Label, "Only the routes with this tag."), ...PAGING },
      async handler(args, { caller }) {
        const result = await fleetHealth(parts, caller, args);
        return { ...result, display: [{ type: "text", text: describeFleet(result.data) }] };
      },
    }),
  ];
}
