import { brief, count, duration, firstFew } from "@patchbay/wording";
import { escapeForSlack, type NameOf } from "./alert-message.ts";
import { type AlarmingKind, type Fault, type FaultAlert, isFlapping } from "./fault-policy.ts";

const MOST_NAMED = 5;
const MOST_LISTED = 100;

type Words = [type: string, news: string];

const WORDS: Record<AlarmingKind, { noun?: string; begins: Words; ends: Words }> = {
  taker_lost: {
    noun: "destination",
    begins: ["destination.lost", "cannot deliver"],
    ends: ["destination.recovered", "can deliver again"],
  },
  backup_dead: {
    noun: "standby source",
    begins: ["backup.lost", "cannot take over"],
    ends: ["backup.recovered", "can take over again"],
  },
  source_impaired: {
    noun: "source",
    begins: ["source.impaired", "stayed on air though impaired"],
    ends: ["source.recovered", "recovered"],
  },
  black: { begins: ["picture.black", "went black"], ends: ["picture.recovered", "came back from black"] },
  frozen: { begins: ["picture.frozen", "froze"], ends: ["picture.recovered", "began to move again"] },
  silent: { begins: ["sound.silent", "went silent"], ends: ["sound.recovered", "got sound again"] },
};

export function faultMessage({ kind, isOver, faults }: FaultAlert, nameOf: NameOf) {
  const { noun, begins, ends } = WORDS[kind];
  const [type, news] = isOver ? ends : begins;
  const [first] = faults;
  const routes = new Set(faults.map(({ routeId }) => routeId)).size;
  const quoted = (id: string) => `"${brief(nameOf(id) ?? id)}"`;
  const place = ({ routeId, endpointId }: Fault) =>
    noun ? quoted(endpointId) + (routes > 1 ? ` of ${quoted(routeId)}` : "") : quoted(routeId);
  const owner = noun ? ` of ${routes > 1 ? count(routes, "route") : `route ${quoted(first.routeId)}`}` : "";

  const after =
    isOver && first.lastedMs !== null && !isFlapping(first) ? `, after ${duration(first.lastedMs)}` : "";
  const sentences = [
    faults.length === 1
      ? `${noun ? `The ${noun}` : "Route"} ${place(first)}${owner} ${news}${after}.`
      : `${count(faults.length, noun ?? "route")}${owner} ${news}: ${firstFew(faults.map(place), MOST_NAMED)}.`,
    noun &&
      !isOver &&
      `${faults.every(({ cause }) => cause === first.cause) ? "" : "The first: "}${first.cause}`,
    !isOver &&
      faults.some(isFlapping) &&
      "This keeps coming and going, so its end is told once it has been steady for 5 minutes.",
  ];
  return {
    type,
    // A fault may be over by the time that its start is told.
    timestamp: new Date(first.at - (isOver ? 0 : (first.lastedMs ?? 0))).toISOString(),
    text: escapeForSlack(sentences.filter(Boolean).join(" ")),
    data: {
      route_id: routes === 1 ? first.routeId : null,
      route_name: routes === 1 ? (nameOf(first.routeId) ?? first.routeId) : null,
      kind,
      count: faults.length,
      faults: faults.slice(0, MOST_LISTED).map(({ routeId, endpointId, cause, lastedMs, times }) => ({
        route_id: routeId,
        endpoint_id: endpointId || null,
        endpoint_name: nameOf(endpointId) ?? null,
        cause,
        down_ms: isOver ? lastedMs : null,
        times,
      })),
    },
  };
}
