import { FAILOVER_NAMES, isSetting, settingName } from "./setting-names.ts";

const TOOL =
  "(?:get|list|create|update|delete|start|stop|restart|switch|reorder|test|set|disconnect|revoke|move|drain|clone|apply|export|control)_[a-z_]+";

/** In order. The gateway writes for a model, which needs the names of tools and fields. */
const REWRITES: [RegExp, (match: string, part: string, more: string) => string][] = [
  [new RegExp(` \\(${TOOL}[^()]*\\)`, "g"), () => ""],
  [new RegExp(`[:;] see ${TOOL}| See ${TOOL}\\.| with ${TOOL}|, or use ${TOOL}`, "g"), () => ""],
  [/\blist_recordings gives/g, () => "The Recordings page gives"],
  [/\bget_route_health says/g, () => "The route's page says"],
  [/Shortened to fit\. list_destinations shows them all, and/g, () => "The list of destinations shows"],
  [/\buntil stop_route\b/g, () => "until it is stopped"],
  [/\bgets one with reveal\b/g, () => "can reveal it"],
  [/\brevoke_links is called/g, () => "is revoked"],
  [
    /\b([Ss]ource|[Dd]estination) at position (\d+)/g,
    (_, kind, position) => `${kind} ${Number(position) + 1}`,
  ],
  [
    /\bbackup_mode( to)? (passive|active|merge|disabled)\b/g,
    (_, to, mode) => `Failover${to ? " to" : ":"} “${FAILOVER_NAMES[mode]}”`,
  ],
  [/\bbackup mode is disabled/g, () => "failover is by hand"],
  [/ Only a person can clear that\./g, () => ""],
  [/Only a person can clear the protection.*/g, () => "An admin can clear “Protected” under “Edit route”."],
  [/\bIts location\b/g, () => "Its URL"],
  [/\blocation's/g, () => "the URL's"],
  [/(?<=\b(?:in|[Ss]et|Check) )location\b/g, () => `“${settingName("location")}”`],
  [/\bEnd path\b/g, () => "End the path"],
  [/\bits local address to 0\.0\.0\.0/g, () => "its “Listen address” to 0.0.0.0"],
  [/(?<=\bRefused \S+) \([a-z_]+\)/g, () => ""],
  [/^ -> $/, () => " → "],
  [/\bschema to\b/g, () => "type to"],
  [/\bprogram_number\b/g, () => "program number"],
  [
    /(?<![\w./=-])(?:options\.)?([a-z]+(?:_[a-z]+)+)(?![\w=])/g,
    (match, key) => (isSetting(key) ? `“${settingName(key)}”` : match),
  ],
  [/(?<=”) to true\b/g, () => " to on"],
];

/** Changes what is outside double quotes. Inside them are the names that people gave. */
export const outsideQuotes = (text: string, change: (part: string) => string) =>
  text
    .split(/("(?:[^"\\]|\\.)*")/)
    .map((part, index) => (index % 2 ? part : change(part)))
    .join("");

/** A sentence of the gateway's, in the console's own words. */
export const plainWords = (text: string): string =>
  outsideQuotes(text, (part) => REWRITES.reduce((said, [pattern, put]) => said.replace(pattern, put), part));
