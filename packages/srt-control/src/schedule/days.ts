const NAMES = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const GROUPS: [RegExp, string][] = [
  [/\b(daily|every ?day|all( days)?)\b/g, "mon-sun"],
  [/\b(week|work) ?days?\b/g, "mon-fri"],
  [/\bweek-?ends?\b/g, "sat-sun"],
];

function dayNumber(word: string): number {
  const isIt = (name: string) =>
    [word, word.replace(/s$/, "")].some((form) => form.length > 1 && name.startsWith(form));
  return NAMES.findIndex(isIt) + 1;
}

/** The days that a text names, from 1 for Monday. Undefined if any of it is not understood. */
export function readDays(text: string): Set<number> | undefined {
  const parts = GROUPS.reduce((all, [words, range]) => all.replace(words, range), text.toLowerCase())
    .replace(/\s*(?:[-–—]|\.\.|\b(?:to|through|thru)\b)\s*/g, "-")
    .replace(/\b(every|on|and)\b|\./g, " ")
    .match(/[^\s,;/&+]+/g);
  const days = new Set<number>();
  for (const part of parts ?? []) {
    const [first = 0, last = first, ...more] = part.split("-").map(dayNumber);
    if (!first || !last || more.length > 0) return undefined;
    for (let day = first; ; day = (day % 7) + 1) {
      days.add(day);
      if (day === last) break;
    }
  }
  return days.size > 0 ? days : undefined;
}

/** Such as `daily` or `mon-wed,sat`. */
export function daysText(days: Set<number>): string {
  if (days.size === 7) return "daily";
  const short = NAMES.map((name, index) => (days.has(index + 1) ? name.slice(0, 3) : "|"));
  const runs = short
    .join(" ")
    .split("|")
    .map((run) => run.match(/\w+/g) ?? []);
  return runs.flatMap((run) => (run.length > 2 ? `${run[0]}-${run.at(-1)}` : run)).join(",");
}
