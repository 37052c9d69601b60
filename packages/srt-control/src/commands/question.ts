import type { RouteSnapshot } from "@patchbay/srt-engine";
import { firstFew } from "@patchbay/wording";
import { ControlError } from "../model/control-error.ts";
import { groupBy } from "../plan/plan.ts";
import type { Draft, Interruption } from "./command.ts";

const MOST_ASKED = 10;
const MOST_NAMED = 30;
/** More routes than this are named in one sentence. */
const MOST_APART = 2;

const quoted = ({ route }: Interruption) => JSON.stringify(route.name);
const listed = (names: string[]) => firstFew(names, MOST_NAMED);

/** Each once, where both a command and the comparison of plans tell of it. */
const distinct = (interruptions: Interruption[]) => [
  ...new Map(interruptions.map((one) => [`${one.route.id} ${one.effect}`, one])).values(),
];

function stateWords(live: RouteSnapshot | undefined): string {
  if (!live) return "stopped";
  return live.status === "starting" ? "in use" : "on air";
}

/** The refusal of what would interrupt protected routes. */
export function protectionAgainst(interruptions: Interruption[]): ControlError | undefined {
  const [first, ...rest] = interruptions.filter(({ route }) => route.protected);
  if (!first) return undefined;
  const others = [...new Set(rest.filter(({ route }) => route.id !== first.route.id).map(quoted))];
  return new ControlError(
    "protected",
    `Route ${quoted(first)} is protected, and this would ${first.effect}. ` +
      (others.length > 0 ? `So are these: ${listed(others)}. ` : "") +
      "Only a person can clear the protection, in the console or with patchbay-srt unprotect.",
  );
}

/** What to ask the user about the interruptions that somebody would notice. */
export function questionAbout(
  interruptions: Interruption[],
  { live }: Pick<Draft, "live">,
): string | undefined {
  const noticed = distinct(interruptions.filter((one) => one.noticed));
  // The same words whether or not media flows, so that a pause does not make the user answer again.
  const sentences = [...groupBy(noticed, ({ effect }) => effect)].flatMap(([effect, alike]) => {
    if (alike.length <= MOST_APART)
      return alike.map(
        (one) => `Route ${quoted(one)} is ${stateWords(live(one.route.id))}. This will ${effect}.`,
      );
    const inUse = alike.filter(({ route }) => live(route.id)).length;
    const state = inUse === alike.length ? "all" : inUse || "none";
    return `For each of ${alike.length} routes, ${state} of them in use, this will ${effect}: ${listed(alike.map(quoted))}.`;
  });
  if (sentences.length === 0) return undefined;
  const more =
    sentences.length > MOST_ASKED ? [`It does the like ${sentences.length - MOST_ASKED} more times.`] : [];
  return [...sentences.slice(0, MOST_ASKED), ...more, "Go ahead?"].join(" ");
}

/** A line for each interruption that would be asked about or refused. */
export function describeInterruptions(interruptions: Interruption[]): string[] {
  return distinct(interruptions.filter(({ noticed, route }) => noticed || route.protected)).map(
    (one) => `Route ${quoted(one)}${one.route.protected ? ", which is protected" : ""}: ${one.effect}.`,
  );
}
