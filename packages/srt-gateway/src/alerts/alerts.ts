import type { History, Notice } from "@patchbay/srt-history";
import { MINUTE, SECOND } from "@patchbay/wording";
import { alertMessage, noticeMessage, scheduleMessage } from "./alert-message.ts";
import { AlertPolicy, type PolicyState } from "./alert-policy.ts";
import { faultMessage } from "./fault-message.ts";
import { FaultPolicy, type FaultPolicyState } from "./fault-policy.ts";
import { Outbox } from "./outbox.ts";
import type { Webhook } from "./webhook.ts";

const TICK_MS = 250;
const NOTICE_EVERY_MS = 5 * MINUTE;

/** A busy machine has many short stalls, which are for the timeline. */
const isAlarming = ({ reason, durationMs }: Notice) =>
  reason === "control_crashed" || (reason === "engine_stalled" && durationMs >= SECOND);

interface AlertsState {
  routes?: PolicyState;
  faults?: FaultPolicyState;
  undelivered?: object[];
  /** The codes of the gateway's own problems that have been told, and whose end has not. */
  problems?: string[];
  /** Until when each kind of notice is not told again. */
  quietUntil?: Record<string, number>;
}

type Source = Pick<History, "follow" | "elapsed" | "nameOf" | "save">;

export interface Alerts {
  /** Posts a message as surely as any other alert. */
  send(message: object): void;
  /** Kept from one control plane to the next. */
  problems: Set<string>;
  stop(): Promise<void>;
}

/** Sends the webhook the history's incidents. It reads only memory, so the database can hold back no alert. */
export function startAlerts({ history }: { history: Source }, webhook: Webhook): Alerts {
  const outbox = new Outbox(webhook, history.save);
  const problems = new Set<string>();
  let [routes, faults] = [new AlertPolicy(), new FaultPolicy()];
  // It follows to the history's end, since what happens while the gateway stops is for the next start to tell.
  history.follow((saved) => {
    const { quietUntil = {}, undelivered = [], ...state } = (saved ?? {}) as AlertsState;
    [routes, faults] = [new AlertPolicy(state.routes), new FaultPolicy(state.faults)];
    for (const code of state.problems ?? []) problems.add(code);
    for (const message of undelivered) outbox.send(message);
    return {
      state: (): AlertsState => ({
        routes: routes.state,
        faults: faults.state,
        undelivered: outbox.waiting,
        problems: [...problems],
        quietUntil,
      }),
      observe(incident) {
        const now = history.elapsed();
        if (incident.type === "left") {
          routes.letGo(incident.routeId);
          return faults.letGo(incident.routeId);
        }
        if (incident.type === "schedule") return outbox.send(scheduleMessage(incident, history.nameOf));
        if ("kind" in incident) return faults.observe(incident, now - (incident.lateMs ?? 0));
        if (incident.type !== "notice") return routes.observe(incident, now);
        if (!isAlarming(incident) || now < (quietUntil[incident.reason] ?? 0)) return;
        quietUntil[incident.reason] = now + NOTICE_EVERY_MS;
        outbox.send(noticeMessage(incident));
      },
    };
  });

  const timer = setInterval(() => {
    const now = history.elapsed();
    for (const alert of routes.takeDue(now)) outbox.send(alertMessage(alert, history.nameOf));
    for (const alert of faults.takeDue(now)) outbox.send(faultMessage(alert, history.nameOf));
  }, TICK_MS);

  return {
    send: outbox.send,
    problems,
    stop() {
      clearInterval(timer);
      return outbox.stop();
    },
  };
}
