import { capitalised } from "@patchbay/wording";
import { words } from "./format.ts";
import { outsideQuotes, plainWords } from "./plain-words.ts";

/** HydraSRT's terse messages. A hint says the same better, and stands alone where there is one. */
const TERSE: Record<string, string> = {
  "can't be blank": "fill this in",
  "is invalid": "cannot be used here",
  "must be a non-negative integer": "must be a whole number, 0 or more",
  "has already been taken": "is already in use",
  "bind target is already in use": "is already in use",
};

const LABELS: Record<string, string> = {
  bind_port: "port",
  localport: "local port",
  localaddress: "local address",
  streamid: "stream id",
  pbkeylen: "key length",
  denied_list: "Denied addresses",
  "options.maxbw": "the bandwidth limit",
  "options.sources": "a list of the only senders",
};

/** What the gateway says to a program that fills in a record, and what that means in a form. */
const REWRITES: [RegExp, string][] = [
  [/^Not found$/i, "This no longer exists. Someone may have deleted it."],
  [/^Active source cannot be deleted$/, "This source is the one on air. Switch to another first."],
  [/^Invalid source order$/, "Someone has changed the sources meanwhile. Try again."],
  [/,? or null\b/g, ""],
  [/\ban integer\b/g, "a whole number"],
  [/\bhas no effect on (.+): the edit would drop this protection.*/g, "cannot be kept on $1"],
  [/: list_system_interfaces shows this machine's/g, ""],
  [/[:.] Upload one with set_slate_image.*/g, ". Choose a file for it"],
  [/ in base64, or its data URL/g, ""],
  [/\bgive only a destination's schema, FILE or HLS/g, "choose Recording or HLS as the type"],
  [/\bgive schema RTMP and a path/g, "choose RTMP as the type"],
  [/\b(give it|be given) as (a field|fields)\b/g, "$1 in the fields"],
  [/\band url describes\b/g, "and this form describes"],
  [/\bfrom the url\b/g, "from the URL"],
];

const LABELLED = new RegExp(`(?<![\\w?&])(${Object.keys(LABELS).join("|")})(?![\\w=])`, "g");

/** A refusal or a note of the gateway's, as a person at a form needs it. */
export const inFormWords = (text: string): string =>
  plainWords(
    outsideQuotes(text, (part) =>
      REWRITES.reduce((said, [pattern, put]) => said.replace(pattern, put), part).replace(
        LABELLED,
        (name) => LABELS[name] ?? name,
      ),
    ),
  );

/** What is wrong with one field, to be shown beside its label. */
export function problemInFormWords(problems: string[], hint?: string): string {
  const told = hint
    ? problems.filter((one) => !Object.hasOwn(TERSE, one))
    : problems.map((one) => TERSE[one] ?? one);
  const isSentence = /^[A-Z][a-z].*\.$/s.test(hint ?? "");
  return capitalised(inFormWords([told.join(", "), hint].filter(Boolean).join(isSentence ? ". " : ": ")));
}

/** A problem that has no input to stand beside. */
export function aboutField(path: string, problem: string): string {
  const named = path
    .replace(/^(source|destination)s\.(\d+)\./, (_, kind, index) => `${kind} ${Number(index) + 1}, `)
    .replace(/(options\.)?(\w+)(\.\d+)?$/, (_, __, field) => LABELS[field] ?? words(field));
  return `${capitalised(named)}: ${problem.replace(/\.?$/, ".")}`;
}
