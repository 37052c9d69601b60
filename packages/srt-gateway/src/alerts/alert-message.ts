import { describeSwitchReason } from "@patchbay/srt-engine";
import type { Notice, ScheduleAlarm } from "@patchbay/srt-history";
import { duration } from "@patchbay/wording";
import type { Alert } from "./alert-policy.ts";

export type NameOf = (id: string) => string | undefined;

/** The webhook's JSON: `text` for Slack and its kin, the rest for programs. */
export function alertMessage(alert: Alert, nameOf: NameOf) {
  return {
    type: alert.type,
    timestamp: new Date(alert.at).toISOString(),
    text: escapeForSlack(sentencesOf(alert, nameOf).filter(Boolean).join(" ")),
    data: {
      route_id: alert.routeId,
      route_name: nameOf(alert.routeId) ?? alert.routeId,
      cause: alert.cause,
      down_ms: alert.downMs,
      from_source_id: alert.switch?.fromSourceId ?? null,
      to_source_id: alert.switch?.toSourceId ?? null,
      reason: alert.switch?.reason ?? null,
      picture_gap_ms: alert.switch?.pictureGapMs ?? null,
      changes: alert.changes,
      throttled: alert.throttled,
    },
  };
}

export function noticeMessage({ at, reason, text }: Notice) {
  return {
    type: "gateway.notice",
    timestamp: new Date(at).toISOString(),
    text: escapeForSlack(text),
    data: { reason },
  };
}

export function scheduleMessage({ at, routeId, reason, text }: ScheduleAlarm, nameOf: NameOf) {
  const name = nameOf(routeId) ?? routeId;
  return {
    type: `schedule.${reason}`,
    timestamp: new Date(at).toISOString(),
    text: escapeForSlack(`Route "${name}": ${text}`),
    data: { route_id: routeId, route_name: name },
  };
}

function sentencesOf(alert: Alert, nameOf: NameOf): (string | false | null)[] {
  const route = `Route "${nameOf(alert.routeId) ?? alert.routeId}"`;
  const source = (id: string | null) => (id && nameOf(id) ? `"${nameOf(id)}"` : "another source");
  const move = alert.switch;
  const switched =
    move &&
    `switched to ${source(move.toSourceId)} from ${source(move.fromSourceId)}, ${describeSwitchReason(move.reason)}.`;
  const gone = move?.pictureGapMs ? `The picture was gone for ${duration(move.pictureGapMs)}.` : null;
  const seconds = ((alert.downMs ?? 0) / 1000).toFixed(1);
  const news = {
    "route.down": [`${route} is down.`, alert.cause, alert.isOverdue && "Its feed has not come back."],
    "route.switched": [`${route} ${switched}`, gone],
    "route.recovered": [`${route} is back on air after ${seconds} s.`, switched && `It ${switched}`],
  };
  return [
    ...news[alert.type],
    // One failover is up to three changes.
    alert.changes > 3 && `It has changed state ${alert.changes} times since the last alert.`,
    alert.throttled && "It keeps changing, so its next alert may be up to 5 minutes late.",
  ];
}

/** Unescaped, a route named `<!channel>` would page everyone. */
export function escapeForSlack(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
