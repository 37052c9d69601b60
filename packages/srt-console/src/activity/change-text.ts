import { words } from "../format.ts";
import { outsideQuotes, plainWords } from "../plain-words.ts";
import { FAILOVER_NAMES, settingName } from "../setting-names.ts";

export interface Change {
  text: string;
  actor: string;
  details: Record<string, unknown>;
}

/** Ids and checksums, which say nothing to a person. */
const OPAQUE = /(^|_)(ids?|sha256|digest)$|^truncated$/;
/** The report's own list of what was set, which has the tools' field names. */
const FIELD_LIST = /^((?:[^"]|"(?:[^"\\]|\\.)*")*?) \([\w.]+: .*$/s;

/** The tools that change many routes at once. */
const VIAS: Record<string, string> = {
  apply_routes: "a set of routes",
  control_routes: "a start or stop of many",
  clone_route: "a clone",
};

function valueText(key: string, value: unknown): string {
  if (value === null || value === "") return "cleared";
  if (value === "[REDACTED]") return "hidden";
  if (typeof value === "boolean") return value ? "on" : "off";
  if (key === "backup_mode") return FAILOVER_NAMES[String(value)] ?? String(value);
  if (key === "via") return VIAS[String(value)] ?? words(String(value));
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
    if (typeof value === "object" && value !== null && !Array.isArray(value)) return settingsIn(value, key);
    const name = parent === "route" && key === "enabled" ? "Start with the gateway" : settingName(key);
    return `${name}: ${valueText(key, value)}`;
  });
}

/** Who did what, and what they set in the words of the forms. */
export function describeChange({ text, actor, details }: Change): { text: string; detail?: string } {
  // A user's name may look like a key.
  const who = text.startsWith(actor) ? actor : "";
  const story = text.slice(who.length);
  if (typeof details.failed === "string") return { text: who + plainWords(story) };
  const deed = outsideQuotes(plainWords(story.replace(FIELD_LIST, "$1.")), words);
  return { text: who + deed, detail: settingsIn(details).join(" · ") };
}
