import { capitalised, count } from "@patchbay/wording";
import { dayAndMinute, duration, words } from "../format.ts";
import { outsideQuotes, plainWords } from "../plain-words.ts";
import { FAILOVER_NAMES, SLATE_NAMES, SPLICE_NAMES, settingName } from "../setting-names.ts";
import { ATTEMPTS, deedOf, withArticle } from "./deeds.ts";

export interface Change {
  text: string;
  actor: string;
  actor_kind?: string;
  action?: string;
  route_id?: string | null;
  details: Record<string, unknown>;
}

/** Ids and checksums, which say nothing to a person. */
const OPAQUE = /(^|_)(ids?|sha256|digest)$|^truncated$/;
/** The report's own list of what was set, which has the tools' field names. */
const FIELD_LIST = /^((?:[^"]|"(?:[^"\\]|\\.)*")*?) \([\w.]+: .*$/s;

/** What the forms call a setting's choices. */
const CHOICES: Record<string, Record<string, string>> = {
  backup_mode: FAILOVER_NAMES,
  splice: SPLICE_NAMES,
  slate: SLATE_NAMES,
  schema: { FILE: "Recording" },
  pbkeylen: { 0: "Automatic", 16: "AES-128", 24: "AES-192", 32: "AES-256" },
  via: { apply_routes: "a set of routes", control_routes: "a start or stop of many", clone_route: "a clone" },
};

function valueText(key: string, value: unknown): string {
  if (value === null || value === "") return "cleared";
  if (value === "[REDACTED]") return "hidden";
  if (typeof value === "boolean") return value ? "on" : "off";
  if (Object.hasOwn(CHOICES, key)) return CHOICES[key]?.[String(value)] ?? words(String(value));
  if (key === "duration_s") return duration(Number(value));
  if (key === "role" || key === "scope") return capitalised(String(value));
  if (key === "expires_at") return dayAndMinute(String(value));
  if (key === "position") return String(Number(value) + 1);
  if (key === "peer") return plainWords(String(value));
  if (!Array.isArray(value)) return String(value);
  if (value.some((item) => typeof item === "object")) return String(value.length);
  return value.join(", ") || "none";
}

function settingsIn(details: object, parent = ""): string[] {
  return Object.entries(details).flatMap(([key, value]) => {
    if (OPAQUE.test(key)) return [];
    if (key === "moved" && value.length === 1) return `To node: ${value[0].to}`;
    if (key === "schedule" && value?.windows)
      return `Schedule: ${count(value.windows.length, "window")}, ${value.time_zone}`;
    if (typeof value === "object" && value !== null && !Array.isArray(value)) return settingsIn(value, key);
    const name = parent === "route" && key === "enabled" ? "Start with the gateway" : settingName(key);
    return `${name}: ${valueText(key, value)}`;
  });
}

/** What a user or a token was given. Its name is in the sentence, and a grant's expiry moves on as it is used. */
function rightsIn(
  action: string,
  { role, scope, tags, expires_at, client, address }: Change["details"],
): string[] {
  if (/^(rename|revoke)_/.test(action)) return [];
  const given = Object.entries({ role, scope, tags, expires_at: !client && expires_at, client, address });
  return [
    ...settingsIn(Object.fromEntries(given.filter(([, value]) => value))),
    ...(tags === null ? ["All routes"] : []),
  ];
}

/** A refusal is worded for the one who was refused, and is here read by someone else. */
function reasonOf({ refused, failed }: Change["details"]): string {
  if (refused === "declined") return "The answer to its question was no.";
  const told = String(failed)
    .replace(/^You are limited to tags.*/s, "That is beyond their tags.")
    .replace(/\b(your|the caller's)\b/g, "their");
  return capitalised(plainWords(told));
}

/** Who did what, and what they set in the words of the forms. */
export function describeChange(change: Change): { text: string; detail?: string } {
  const { text, actor, actor_kind, action = "", details } = change;
  // A user's name may look like a key.
  const named = actor_kind === "token" ? `Token ${JSON.stringify(actor)}` : actor;
  const who = text.startsWith(named) ? named : "";
  const story = text.slice(who.length);
  if (action === "make_calls") return { text: `${named}: ${details.failed}` };
  const told = (sentence: string) => withArticle(sentence, Boolean(change.route_id));
  if (details.refused)
    return {
      text: `${named} tried to ${ATTEMPTS[action] ?? told(words(action))}.`,
      detail: reasonOf(details),
    };
  if (typeof details.failed === "string") return { text: who + told(plainWords(story)) };
  const own = deedOf(action, details);
  if (own) return { text: `${named} ${own}.`, detail: rightsIn(action, details).join(" · ") };
  const deed = outsideQuotes(plainWords(story.replace(FIELD_LIST, "$1.")), words);
  return { text: who + told(deed), detail: settingsIn(details).join(" · ") };
}
